function numgrade_call(name, values)
  % Send the result of the function NAME on the cell array VALUES. Several outputs form a cell array.
  outputs = cell(1, max(abs(nargout(name)), 1));
  [outputs{:}] = feval(name, values{:});
  if isscalar(outputs)
    outputs = outputs{1};
  end
  numgrade_send('result', outputs);
end
