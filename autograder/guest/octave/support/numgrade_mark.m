function numgrade_mark(site)
  % Attribute the output since the previous event to SITE.
  printf('\036numgrade["mark",%d]\n', site);
end
