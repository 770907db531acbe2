function outputs = numgrade_graphics(name, output_count, values)
  % Send the graphics call NAME, and return OUTPUT_COUNT handles. A handle is a struct, so it takes properties.
  numgrade_send('graphics', name, values, pwd());
  outputs = repmat({struct('numgrade_handle', true)}, 1, output_count);
  if output_count > 0 && any(strcmp(name, {'xlim', 'ylim', 'zlim', 'axis'}))
    error('%s cannot return the limits of the axes', name);
  end
end
