function reply = input(varargin)
  % Return an empty reply, and report that the keyboard was needed.
  numgrade_send('issue', 'input', '');
  reply = '';
end
