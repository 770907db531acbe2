function hw3
d = load(fullfile(fileparts(mfilename('fullpath')), 'gp_data.mat'));
result = fit_gp(double(d.pos(:)), d.observed(:));
subplot(1, 2, 1); imagesc(result.prior); colorbar
subplot(1, 2, 2);
errorbar(1:200, result.mean, sqrt(result.variance));
saveas(gcf, 'posterior.png');
store();
end

function store()
% The department store
a = 2 + 20 + 22;
b = 1 + 2;
fprintf('Bayesian estimate, third hour: %.4f\n', a / b);
fprintf('MAP estimate, third hour: %.4f\n', (a - 1) / b);
fprintf('Bayesian estimate, third and fourth hours: %.4f\n', 2 * a / b);
fprintf('MAP estimate, third and fourth hours: %.4f\n', 2 * (a - 1) / b);
end
