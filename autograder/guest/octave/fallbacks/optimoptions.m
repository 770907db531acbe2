function options = optimoptions(varargin)
  % Return the name-value pairs as an optimset struct. The instrumenter has removed the solver argument.
  renamed = {'MaxIterations', 'MaxIter'; 'MaxFunctionEvaluations', 'MaxFunEvals'; 'StepTolerance', 'TolX';
             'OptimalityTolerance', 'TolFun'; 'FunctionTolerance', 'TolFun'; 'SpecifyObjectiveGradient', 'GradObj'};
  options = struct();
  for index = 1:2:nargin
    [name, value] = varargin{index:index + 1};
    name = [renamed(strcmpi(renamed(:, 1), name), 2); {name}]{1};
    if strcmp(name, 'GradObj') && ~ischar(value)
      value = merge(logical(value), 'on', 'off');
    end
    options = optimset(options, name, value);
  end
end
