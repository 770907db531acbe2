function numgrade_start(entropy, salt, max_array_size)
  % Configure Octave for a recorded run. ENTROPY seeds the generators, and SALT changes the program's seeds.
  setenv('NUMGRADE_SEEDS', sprintf('%d %d', entropy, salt));
  setenv('NUMGRADE_MAX_ARRAY_SIZE', sprintf('%d', max_array_size));
  format compact;
  split_long_rows(false);
  save_default_options('-v7');
  crash_dumps_octave_core(false);
  warning('on', 'Octave:singular-matrix');
  warning('on', 'Octave:nearly-singular-matrix');
  % Octave's special matrix types do not broadcast. Version 7 renamed the settings.
  if exist('optimize_diagonal_matrix')
    optimize_diagonal_matrix(false);
    optimize_permutation_matrix(false);
  else
    disable_diagonal_matrix(true);
    disable_permutation_matrix(true);
  end
  rand('state', [entropy, 1]);
  randn('state', [entropy, 2]);
end
