function probability = normcdf(x, mu = 0, sigma = 1)
  % Return the normal distribution function at X.
  probability = erfc((mu - x) ./ (sigma * sqrt(2))) / 2;
end
