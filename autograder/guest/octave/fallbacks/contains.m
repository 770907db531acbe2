function found = contains(text, pattern)
  % Return whether the character array TEXT contains PATTERN.
  validateattributes(text, {'char'}, {});
  found = ~isempty(strfind(text, pattern));
end
