%{
Sequential update: one observation at a time.
%}
clear
load('gp_data');
N = 200;
S = zeros(N);
for i = 1:N
    for j = 1:N
        S(i,j) = exp(-0.001*(i-j)^2);
    end
end
mu = zeros(N,1);
for k = 1:length(pos)
    p = pos(k);
    g = S(:,p) / (S(p,p) + 0.1);
    mu = mu + g * (observed(k) - mu(p));
    S = S - g * S(p,:);
end
sd = sqrt(diag(S));
errorbar(1:N, mu, sd, 'b'); grid on
xlabel 'position'

counts = [20 22];
shape = 2 + sum(counts); rate = 1 + numel(counts);
bayes_one_hour = shape / rate
map_one_hour = (shape - 1) / rate
bayes_two_hours = 2 * bayes_one_hour
map_two_hours = 2 * map_one_hour
