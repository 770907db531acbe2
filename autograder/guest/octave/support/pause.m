function pause(varargin)
  % Return at once, because nobody watches the run.
end
