function text = numgrade_encode(value, max_size, depth)
  % Return VALUE as JSON. Arrays over MAX_SIZE elements, and values nested below DEPTH, become null.
  text = 'null';
  if isnumeric(value) || islogical(value)
    if numel(value) <= max_size
      value = full(double(value));
      shape = sprintf('%d,', size(value));
      text = ['{"shape":[', shape(1:end - 1), '],"real":"'];
      if iscomplex(value)
        text = [text, base64_encode(real(value)(:)), '","imaginary":"', base64_encode(imag(value)(:))];
      elseif ~isempty(value)
        text = [text, base64_encode(value(:))];
      end
      text = [text, '"}'];
    end
  elseif ischar(value)
    codes = sprintf('%d,', double(value'));
    text = ['{"text":[', codes(1:end - 1), ']}'];
  elseif depth > 0 && iscell(value) && numel(value) <= 256
    text = '[ ';
    for index = 1:numel(value)
      text = [text, numgrade_encode(value{index}, max_size, depth - 1), ','];
    end
    text(end) = ']';
  elseif depth > 0 && isstruct(value) && isscalar(value)
    pairs = num2cell([fieldnames(value), struct2cell(value)], 2);
    text = ['{"fields":', numgrade_encode(pairs(1:min(end, 64)), max_size, depth + 1), '}'];
  elseif depth > 0 && isstruct(value)
    text = numgrade_encode(num2cell(value), max_size, depth - 1);
  end
end
