function density = gampdf(x, shape, scale = 1)
  % Return the density at X for SHAPE and SCALE, as MATLAB does.
  density = (x >= 0) .* x .^ (shape - 1) .* exp(-x ./ scale - gammaln(shape) - shape .* log(scale));
end
