function varargout = numgrade_fminunc(objective, start, varargin)
  % Call fminunc, and keep its problem and result for numgrade_finish.
  varargout = cell(1, max(nargout, 3));
  [varargout{:}] = fminunc(objective, start, varargin{:});
  [x, ~, status] = varargout{1:3};
  numgrade_minimizers({objective, x, status, varargin});
end
