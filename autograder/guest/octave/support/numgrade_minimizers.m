function have_converged = numgrade_minimizers(result)
  % Store the RESULT of a call of fminunc. Without it, return whether every stored result is a minimizer.
  % That calls the objectives again, so it must follow the end of the program.
  persistent results = {};
  max_count = 16;
  mlock();
  if nargin
    results{min(end + 1, max_count + 1)} = result;
    return;
  end
  have_converged = numel(results) <= max_count && all(cellfun(@(result) result{3} > 0, results));
  for index = 1:numel(results)
    have_converged = have_converged && is_minimizer(results{index}{[1, 2, 4]});
  end
end

function is_fixed = is_minimizer(objective, x, options)
  % Return whether X is unchanged when fminunc continues with tight tolerances. The margin is half
  % of the 1% within which a TA decides on a result that misses the tolerance.
  directory = tempname();
  mkdir(directory);
  cd(directory);
  try
    options = optimset([options, {struct()}]{1}, 'TolFun', 1e-12, 'TolX', 1e-12, 'MaxIter', 40, 'OutputFcn', []);
    evalc('continued = fminunc(objective, x, options);');
    is_fixed = norm(continued(:) - x(:)) <= 5e-3 * norm(x(:));
  catch
    is_fixed = false;
  end
end
