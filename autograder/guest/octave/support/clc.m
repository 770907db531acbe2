function clc()
  % Keep the terminal's control codes out of the output.
end
