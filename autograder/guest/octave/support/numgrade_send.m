function numgrade_send(kind, varargin)
  % Write the event KIND to standard output, where it keeps its order among the printed text.
  text = numgrade_encode([{kind}, varargin], Inf, 6);
  fputs(stdout, [char(30), 'numgrade', text, char(10)]);
end
