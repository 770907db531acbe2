function rate = cross_validate(X, y, make_filters)
    fold = repelem(1:8, numel(y) / 8)';
    total = 0;
    for v = 1:8
        for t = setdiff(1:8, v)
            train = fold ~= v & fold ~= t;
            [U, S, V] = svd(X(train, :), 0);
            W = V * (make_filters(diag(S)) .* (U' * y(train)));
            wrong = sign(X * W) ~= y;
            [~, k] = min(sum(wrong(fold == v, :)));
            total = total + mean(wrong(fold == t, k));
        end
    end
    rate = total / 56;
end
