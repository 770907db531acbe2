data = load("face_emotion_data.mat");
truncated = cross_validate(data.X, data.y, @(s) ((1:9)' <= (1:9)) ./ s);
regularized = cross_validate(data.X, data.y, @(s) s ./ (s.^2 + [0, 2.^(-1:4)]));
disp("Truncated SVD error rate: " + truncated)
disp("Ridge error rate: " + regularized)
