function values = numgrade_draw(site, name, varargin)
  % Call the sampler NAME, and send its standardized draws.
  if ~isempty(varargin) && ischar(varargin{1})
    rng(varargin{2:end});
    return;
  end
  parameters = [0, 1];
  switch name
    case {'normrnd', 'unifrnd'}
      [location, scale] = varargin{1:2};
      shape = varargin(3:end);
      if isempty(shape)
        shape = {size(location + scale)};
      end
      if strcmp(name, 'normrnd')
        [family, draws] = deal('normal', randn(shape{:}));
      else
        [family, draws, scale] = deal('uniform', rand(shape{:}), scale - location);
      end
      values = location + scale .* draws;
      if isscalar(location) && isscalar(scale)
        parameters = [location, scale];
      end
    case 'randperm'
      values = randperm(varargin{:});
      [family, draws] = deal('permutation', values - 1);
    otherwise
      values = draws = feval(name, varargin{:});
      family = merge(strcmp(name, 'rand'), 'uniform', 'normal');
  end
  persistent drawn_count = 0;
  drawn_count += numel(draws) + 50;
  if drawn_count < 1e6
    printf('\036numgrade["draw",%d,"%s",%s,%s]\n', site, family, numgrade_encode(parameters, 2, 0), ...
           numgrade_encode(draws, Inf, 0));
  end
end
