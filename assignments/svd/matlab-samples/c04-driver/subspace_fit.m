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
