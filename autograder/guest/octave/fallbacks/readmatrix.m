function values = readmatrix(file)
  % Read the delimited numbers in FILE, without leading lines of text.
  values = dlmread(file, 'emptyvalue', NaN);
  values = values(find(~all(isnan(values), 2), 1):end, :);
end
