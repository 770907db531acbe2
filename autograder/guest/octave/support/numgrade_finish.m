function numgrade_finish()
  % Report a singular system or an unfinished minimization, for which Octave and MATLAB give different results.
  [~, identifier] = lastwarn();
  if ~isempty(strfind(identifier, 'singular-matrix'))
    numgrade_send('issue', 'octave', 'a singular matrix');
  end
  if ~numgrade_minimizers()
    numgrade_send('issue', 'octave', 'where fminunc stops');
  end
end
