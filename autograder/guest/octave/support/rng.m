function settings = rng(seed, varargin)
  % Seed the generators. In a hidden run, equal seeds give equal streams that differ from the visible run's.
  settings = struct('Type', 'twister', 'Seed', 0, 'State', {{rand('state'), randn('state')}});
  if nargin == 0 || strcmp(seed, 'shuffle')
    return;
  elseif isstruct(seed)
    rand('state', seed.State{1});
    randn('state', seed.State{2});
    return;
  elseif ischar(seed)
    seed = 0;
  end
  seeds = sscanf(getenv('NUMGRADE_SEEDS'), '%d');
  rand('state', [seed(1), seeds(2), 1]);
  randn('state', [seed(1), seeds(2), 2]);
  numgrade_send('seeded');
  if nargout == 0
    clear settings;
  end
end
