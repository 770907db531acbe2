clear all
points = readmatrix("sdata.csv")';
offset = mean(points, 2);
centered = points - offset;
[U, S, V] = svd(centered, "econ");
basis = U(:, 1:2);
weights = basis' * centered;
rank1 = basis(:, 1) * weights(1, :) + offset;
rank2 = basis * weights + offset;
tiledlayout(1, 2)
nexttile
plot3(centered(1,:), centered(2,:), centered(3,:), ".")
hold on
quiver3([0 0], [0 0], [0 0], basis(1,:), basis(2,:), basis(3,:), LineWidth=2)
nexttile
plot3(points(1,:), points(2,:), points(3,:), "r.", rank2(1,:), rank2(2,:), rank2(3,:), "b.")
error_rank1 = sum((points - rank1).^2, "all")
error_rank2 = sum((points - rank2).^2, "all")

data = load("face_emotion_data.mat");
truncated = cross_validate(data.X, data.y, @(s) ((1:9)' <= (1:9)) ./ s);
regularized = cross_validate(data.X, data.y, @(s) s ./ (s.^2 + [0, 2.^(-1:4)]));
disp("Truncated SVD error rate: " + truncated)
disp("Ridge error rate: " + regularized)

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
