function text = numgrade_concatenate(varargin)
  % Join the arguments, as + does on MATLAB's strings.
  text = '';
  for index = 1:nargin
    text = [text, string(varargin{index})];
  end
end
