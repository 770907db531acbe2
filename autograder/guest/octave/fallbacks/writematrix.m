function writematrix(values, file, option, delimiter)
  % Write VALUES to FILE. The only OPTION is 'Delimiter'.
  if nargin < 3
    delimiter = ',';
  elseif ~strcmpi(option, 'Delimiter')
    error('writematrix does not support the option %s', option);
  end
  delimiter = regexprep(delimiter, {'^tab$', '^space$', '^comma$', '^semi$'}, {char(9), ' ', ',', ';'});
  dlmwrite(file, values, 'delimiter', delimiter, 'precision', '%.15g');
end
