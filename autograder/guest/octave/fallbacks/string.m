function text = string(value)
  % Convert a scalar or a character array to text. Octave has no string arrays.
  if ~ischar(value) && ~(isscalar(value) && (isnumeric(value) || islogical(value)))
    error('string arrays are not supported');
  end
  text = num2str(value);
end
