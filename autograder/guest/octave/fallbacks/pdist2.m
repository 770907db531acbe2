function distances = pdist2(first, second)
  % Return the Euclidean distance between each row of FIRST and each row of SECOND.
  distances = sqrt(sum((permute(first, [1, 3, 2]) - permute(second, [3, 1, 2])) .^ 2, 3));
end
