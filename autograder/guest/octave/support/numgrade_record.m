function [value, is_open] = numgrade_record(site, value)
  % Send VALUE for the first 64 executions of SITE, and return it. IS_OPEN is false after those.
  persistent counts = [];
  persistent max_size = str2double(getenv('NUMGRADE_MAX_ARRAY_SIZE'));
  if site > numel(counts)
    mlock();
    counts(site) = 0;
  end
  is_open = counts(site) < 64;
  if ~is_open
    return;
  end
  counts(site) += 1;
  [row_count, column_count, page_count] = size(value);
  if page_count == 1 && row_count && column_count && row_count * column_count <= max_size ...
      && strcmp(typeinfo(value), merge(row_count * column_count == 1, 'scalar', 'matrix'))
    printf('\036numgrade["value",%d,{"shape":[%d,%d],"real":"%s"}]\n', site, row_count, column_count, ...
           base64_encode(value));
  else
    printf('\036numgrade["value",%d,%s]\n', site, numgrade_encode(value, max_size, 3));
  end
end
