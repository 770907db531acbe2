function density = normpdf(x, mu = 0, sigma = 1)
  % Return the normal density at X.
  density = exp(-((x - mu) ./ sigma) .^ 2 / 2) ./ (sigma * sqrt(2 * pi));
end
