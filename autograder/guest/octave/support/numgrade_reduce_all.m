function varargout = numgrade_reduce_all(reduce, values, varargin)
  % Apply REDUCE to all elements of VALUES, as MATLAB does for the dimension 'all'.
  varargin(strcmp(varargin, 'all')) = [];
  [varargout{1:max(nargout, 1)}] = reduce(values(:), varargin{:});
end
