function probability = poisspdf(count, rate)
  % Return the probability of COUNT events at RATE, as MATLAB does.
  probability = rate .^ count .* exp(-rate - gammaln(count + 1));
end
