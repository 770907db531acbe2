clear all; close all
X = csvread('sdata.csv');
b = mean(X);
Xz = X - b;
[U, S, V] = svd(Xz, 'econ');
a = V(:, 1);
figure; scatter3(Xz(:,1), Xz(:,2), Xz(:,3), 'r.'); hold on
plot3([0; a(1)], [0; a(2)], [0; a(3)], 'b')
a2 = V(:, 2);
plot3([0; a2(1)], [0; a2(2)], [0; a2(3)], 'g')
hold off
W = U(:, 1:2) * S(1:2, 1:2);
X1 = W(:, 1) * a' + b;
X2 = W * V(:, 1:2)' + b;
figure; scatter3(X(:,1), X(:,2), X(:,3), 'r.'); hold on
scatter3(X2(:,1), X2(:,2), X2(:,3), 'b.')
fprintf('Squared error, rank 1: %.4f\n', norm(X - X1, 'fro')^2);
fprintf('Squared error, rank 2: %.4f\n', norm(X - X2, 'fro')^2);
