function x = norminv(probability, mu = 0, sigma = 1)
  % Return the normal quantile of PROBABILITY.
  x = mu - sigma * sqrt(2) .* erfcinv(2 * probability);
end
