function solution = lsqminnorm(matrix, target)
  % Return the least-squares solution that has the smallest norm.
  solution = pinv(matrix) * target;
end
