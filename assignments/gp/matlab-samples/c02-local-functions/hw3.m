data = load("gp_data.mat");
x = double(data.pos(:));
grid_points = (1:200)';
[post_mean, post_var] = posterior(x, data.observed(:), grid_points, 0.1);
s = sqrt(post_var);
fill([grid_points; flipud(grid_points)], [post_mean + s; flipud(post_mean - s)], [0.8 0.8 0.8], EdgeColor="none");
hold on
h = plot(grid_points, post_mean, "b-", LineWidth=2);
h.DisplayName = "mean";
scatter(x, data.observed, 20, "filled")
title("Posterior")

shape = 2 + sum([20, 22]);
rate = 3;
disp("Bayesian estimate for the third hour: " + shape / rate)
disp("MAP estimate for the third hour: " + round((shape - 1) / rate, 3))
disp(['Bayesian estimate for the next two hours: ' num2str(2 * shape / rate)])
disp(['MAP estimate for the next two hours: ' num2str(2 * (shape - 1) / rate)])

function K = kernel(a, b)
    K = exp(-0.001 * pdist2(a, b).^2);
end

function [m, v] = posterior(x, y, t, noise)
    gain = kernel(t, x) / (kernel(x, x) + noise * eye(numel(x)));
    m = gain * y;
    v = 1 - sum(gain .* kernel(t, x), 2);
end
