function numgrade_fail(exception)
  % Send the uncaught EXCEPTION with the file and line of each stack frame.
  frames = arrayfun(@(frame) {frame.file, frame.line}, exception.stack, 'UniformOutput', false);
  numgrade_send('error', exception.identifier, exception.message, frames(1:min(end, 50)));
end
