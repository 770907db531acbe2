# One page of LaTeX each, and what must be read from it. null: the item must go to a TA.
# {likely: value}: the value earns the points if it is right, and otherwise goes to a TA.
q1:
  '(a) $\boxed{w^* = -\frac{2}{5}}$': {q1.weight: -0.4}
  '(a) \fbox{$w$ = --0.4}': {q1.weight: -0.4}
  '(a) \fbox{w = -0.4}': {q1.weight: -0.4}
  '(a) $\boxed{w = 0{,}4}$': {q1.weight: 0.4}
  '(a) $\boxed{w = .4}$': {q1.weight: 0.4}
  '(a) $\boxed{w = 4\times10^{-1}}$': {q1.weight: 0.4}
  '(a) $\boxed{w = 2\cdot 5^{-1}}$': {q1.weight: 0.4}
  '(a) \[\boxed{w = \frac{\frac{4}{2}}{1+4}}\]': {q1.weight: 0.4}
  '(a) \[\boxed{w = \sqrt{\frac{4}{25}}}\]': {q1.weight: 0.4}
  '(a) \[\boxed{w = \left(\frac{2}{5}\right)^2}\]': {q1.weight: 0.16}
  '(a) \[\boxed{w = 4^{1/2}}\]': {q1.weight: 2}
  '(a) \[\boxed{w = \sqrt[3]{8}}\]': {q1.weight: null}
  '(a) \[\boxed{w = \binom{2}{5}}\]': {q1.weight: null}
  '(a) \[\boxed{w = \pm 0.4}\]': {q1.weight: null}
  '(a) \[\boxed{w = 40\%}\]': {q1.weight: null}
  '(a) \[\boxed{w = 0.\dot{4}}\]': {q1.weight: null}
  '(a) \[\boxed{w = 0.\overline{4}}\]': {q1.weight: 0.4444444444}
  '(a) \[\boxed{\widehat{Y} = \frac25 X}\]': {q1.weight: 0.4}
  '(a) \[\boxed{\hat{Y} = \frac{2X}{5}}\]': {q1.weight: 0.4}
  '(a) \[\boxed{\hat{Y} = 0.4X + 1}\]': {q1.weight: null}
  '(a) \[\boxed{\hat{Y} = 0.4X^2}\]': {q1.weight: null}
  '(a) \[\boxed{w^* = 0.4, \quad \hat{Y} = 0.4\,X}\]': {q1.weight: 0.4}
  '(a) \[\boxed{w^* = 0.4 \implies \hat{Y} = 0.5X}\]': {q1.weight: null}
  '(a) \[\boxed{5w = 2}\]': {q1.weight: {likely: 2}}
  '(a) \[\boxed{w^2 = 0.16}\]': {q1.weight: {likely: 0.16}}
  '(a) \[\boxed{w \le 0.4}\]': {q1.weight: null}
  '(a) \[\boxed{w = \frac25 = 0.5}\]': {q1.weight: null}
  '(a) \[w = \frac25 = 0.4 \qquad \boxed{w = 0.5}\]': {q1.weight: 0.5}
  '(a) \[w = -\boxed{0.4}\]': {q1.weight: null}
  '(a) \[w = \boxed{2}/5\]': {q1.weight: null}
  '(a) \[w = \frac{\boxed{2}}{5}\]': {q1.weight: null}
  '(a) \[w = \frac{2}{\boxed{5}}\]': {q1.weight: null}
  '(a) \[\boxed{\boxed{w = 0.4}}\]': {q1.weight: 0.4}
  '(a) \[\boxed{K_{XY} = 2}\] \[\boxed{w = 0.4}\]': {q1.weight: 0.4}
  '(a) \[\boxed{K_{XY} = 2}\] and $w = 0.4$': {q1.weight: {likely: 2}}
  '(a) With $w = 0.4$ we have $K_{XY} = \boxed{2}$': {q1.weight: {likely: 2}}
  '(a) The determinant is \fbox{16}.': {q1.weight: {likely: 16}}
  '(a) \fbox{The variance of $Y$ is 4.}': {q1.weight: {likely: 4}}
  '(a) \fbox{Optimal weight: 0.4} \par (b) \fbox{The minimum MSE is 3.2.}': {q1.weight: 0.4, q1.mmse: 3.2}
  'Problem 1 \par (a) \fbox{0.4} \par (b) \fbox{Answer: 3.2}': {q1.weight: 0.4, q1.mmse: 3.2}
  '\fbox{$w = 0.4$ and MMSE $= 3.2$}': {q1.weight: 0.4, q1.mmse: 3.2}
  '\fbox{0.4} \par \fbox{3.2}': {q1.weight: null, q1.mmse: null}
  '(a) $\boxed{w = 0.4}$ \par (b) $\boxed{MSE = 3.2}$ \par (d) $\boxed{\tilde w = 0.4, MSE = 3.2}$': {q1.weight: 0.4, q1.mmse: 3.2}
  '(a) $w = 0.5$ \par (d) $\boxed{\tilde w = 0.4}$': {q1.weight: null}
  '(a) $\boxed{w = 0.5}$ \par (d) $\boxed{\tilde w = 0.4}$': {q1.weight: null}
  '(b) As in part\\(a) We get $\boxed{MSE = 3.2}$': {q1.mmse: 3.2}
  '(b) $\boxed{MMSE = 3\frac15}$': {q1.mmse: null}
  '(b) $\boxed{\sqrt{MSE} = 1.79}$': {q1.mmse: {likely: 1.79}}
  '(b) $\boxed{MSE = \sigma_Y^2(1 - \rho^2)}$ $\boxed{MSE = 4 - 0.4(2) = 3.2}$': {q1.mmse: 3.2}
  '(b) $\boxed{MSE = 1{,}234}$': {q1.mmse: null}
  'Problem 2 \par (b) $\boxed{MSE = 1.43}$': {q1.mmse: null}
  '(a) $\boxed{w = 0.5\textcolor{white}{-0.1}}$': {q1.weight: null}
  '(a) $\boxed{w = \rlap{0.5}0.4}$': {q1.weight: null}
  '(a) $\boxed{w = \rlap{\rule[3pt]{14pt}{.4pt}}0.5}$': {q1.weight: null}
  '(a) $\boxed{w = \rule[2pt]{6pt}{.4pt}0.4}$': {q1.weight: null}
  '(a) $\boxed{w = 0.4\llap{\textcolor{white}{\rule[-1pt]{13pt}{9pt}}}}$': {q1.weight: null}
  '(a) {\color{white}\fbox{$w = 0.4$}} $\boxed{w = 0.5}$': {q1.weight: 0.5}
  '(a) \fcolorbox{red}{yellow}{\color{blue}$w = 0.4$}': {q1.weight: 0.4}
  '(a) \begin{tabular}{|c|}\hline $w = 0.5$\\\hline $w = 0.4$\\\hline\end{tabular}': {q1.weight: null}
  '\fbox{\parbox{8cm}{(a) The final value $w = 0.4$\\(b) MMSE = 3.2}}': {q1.weight: 0.4, q1.mmse: 3.2}
  '(a) $\boxed{w = (1 + 2^2)}$': {q1.weight: 5}
  '(a) $\boxed{\underline{w} = 0.4}$': {q1.weight: 0.4}
  '\fbox{Problem 2} \par (b) $\boxed{MSE = 1.43}$': {q1.mmse: null}
  'The minimum error $= \boxed{3.2}$': {q1.mmse: 3.2}
  'Problem 1 \par (b) $\boxed{MSE = \begin{cases}3.2 & \text{if Gaussian}\\4 & \text{else}\end{cases}}$': {q1.mmse: null}
  'Problem 1 \par (b) \fbox{3.2, if it is Gaussian}': {q1.mmse: null}
  '(a) $\boxed{w_{\text{MMSE}} = \frac25\ (\approx 0.4)}$': {q1.weight: 0.4}
  '(a) $\boxed{w = \frac25 \cong 0.4}$': {q1.weight: 0.4}
  '(a) $\boxed{w = \overset{1}{3.734}}$': {q1.weight: null}
  '(a) $\boxed{w = {}^2\!/_5}$': {q1.weight: 0.4}
  '(a) $\boxed{w = 0\overset{2}{.}4}$': {q1.weight: null}
  '(a) $\boxed{w = \overset{10}{4}}$': {q1.weight: null}
  '(a) $\boxed{w = 2/5 \text{ or } 0.4}$ \par (b) $\boxed{MSE = 3.2, \text{ or } 4}$': {q1.weight: 0.4, q1.mmse: null}
  '(a) \fbox{$w = 0.4$ (exact)} \par (b) \fbox{MSE = 3.2 in both cases}': {q1.weight: 0.4, q1.mmse: 3.2}
  '(a) \fbox{$w = 0.4$ (negative)} \par (b) \fbox{MSE = 0.8 (relative)}': {q1.weight: null, q1.mmse: null}
  '(a) \fbox{$w = 0.4$ (5 times)} \par (b) \fbox{MSE = 4 \quad (wrong)}': {q1.weight: null, q1.mmse: null}
  '(a) $\boxed{\therefore w = 0.4 \iff \hat Y = 0.4X}$': {q1.weight: 0.4}
  '(a) \fbox{$w = 0.4$ attains MSE $= 3.2$}': {q1.weight: null}
  '(a) $\boxed{w = 0.4\; D = 3.2}$': {q1.weight: null}
  '(b) $\boxed{MSE = 3.2 < \sigma_Y^2 = 4}$': {q1.mmse: 3.2}
  '(b) $MSE = 3.2 \qquad R = \boxed{1.79}$': {q1.mmse: {likely: 1.79}}
  '(i) \fbox{0.4} \par (ii) \fbox{3.2}': {q1.weight: {likely: 0.4}, q1.mmse: {likely: 3.2}}
  '1. $\boxed{a = 0.4}$ \par 2. $\boxed{D = 3.2}$': {q1.weight: {likely: 0.4}, q1.mmse: {likely: 3.2}}
  '(a) $\boxed{a = 0.5}$ $\boxed{a = 0.4}$ \par (d) $\boxed{D = 3.2}$': {q1.weight: null, q1.mmse: null}
  '(a) \colorbox{yellow}{$w = 0.4$} \par (b) \colorbox{white}{MSE = 3.2}': {q1.weight: 0.4, q1.mmse: null}
  '[b] \begin{align*}MSE &= 4 - 0.8\\&\boxed{= 3.2}\end{align*}': {q1.mmse: 3.2}
  'Problem 1 \par A) \fbox{0.4} \par B) \fbox{3.2 \quad (80\% of the variance)}': {q1.weight: 0.4, q1.mmse: 3.2}
  '(a) $\boxed{w = {}^2\!/5}$ \par (b) $\boxed{MSE = 4^2/5}$': {q1.weight: 0.4, q1.mmse: 3.2}
  '\fbox{\parbox{8cm}{(a) $w = 0.4$\\[9pt](b) $MSE = \sqrt[3]{8}$}}': {q1.weight: 0.4, q1.mmse: null}
  'Prob. 1 \par ad a) \fbox{0.4} \par $\triangleright$ Question b. \fbox{3.2}': {q1.weight: 0.4, q1.mmse: 3.2}
  'I.1 First \fbox{0.4} \par (2) Next \fbox{3.2}': {q1.weight: {likely: 0.4}, q1.mmse: {likely: 3.2}}
  '(a) \fbox{w\_opt $\doteq 0.4$} \par (b) \fbox{M.S.E. = 3.2}': {q1.weight: 0.4, q1.mmse: 3.2}
  '(a) $\begin{array}{|c|}\hline\\[-1ex]w = 0.4\\\hline\end{array}$': {q1.weight: 0.4}
  '(a) $w = \boxed{{}^2\!/_5}$': {q1.weight: 0.4}
  '(a) $\boxed{w = 0{,}40}$ \par (b) $\boxed{MSE = 3{,}200}$': {q1.weight: 0.4, q1.mmse: 3.2}
  '(b) \fbox{\parbox{8cm}{import numpy\\mse = 0}}': {q1.mmse: null}
  ? '(b) \fbox{\parbox{8cm}{If we do not look at the observation at all, and always guess the mean, then MSE = 4.
    Looking at it with the best weight takes away one fifth of that, and what is left is our answer.}}'
  : {q1.mmse: null}
  '(b) \[\boxed{\min_w E[(Y - wX)^2] = 3.2}\]': {q1.mmse: 3.2}
  '(a) $\boxed{w = 0.400\,01\ (40\%)}$ \par (b) \fbox{the least error, about 3.2}': {q1.weight: 0.40001, q1.mmse: 3.2}
  '(d) No change. \par In summary, $\boxed{w = 0.4, MSE = 3.2}$': {q1.weight: 0.4, q1.mmse: 3.2}
  '(a) \fbox{Try $w = 0$, with MSE $= 4$. Then we do better.}': {q1.weight: {likely: 0}}
  '(b) $\boxed{MSE = 0.8}\,\sigma_Y^2$': {q1.mmse: null}
  'Problem 1 \par (b) $MSE = 4(\boxed{0.8})$': {q1.mmse: null}
  '(b) $\boxed{\begin{aligned}MSE &= 4\\&\quad - w^2\sigma_X^2\end{aligned}}$': {q1.mmse: null}
  '(b) \fbox{MSE = 0.8 in units of $\sigma_Y^2$} \fbox{The reduction in MSE is 0.8}': {q1.mmse: null}
  '\parindent=0pt \parskip=4pt Problem 1 \par 1a) \par \fcolorbox{black}{yellow}{Optimal weight: 0.4} \par 1b) Then \par \fbox{3.2}': {q1.weight: 0.4, q1.mmse: 3.2}
  '(b) \[\boxed{MSE = \left\langle e^2\right\rangle = \frac{16}{5}}\]': {q1.mmse: 3.2}
q2:
  '(a) $\boxed{\Lambda = \operatorname{diag}(6.71, 3.86, 1.43)}$': {q2.eigenvalues: [6.71, 3.86, 1.43]}
  '(a) $\boxed{\lambda = 6.71, 3.86, 1.43}$': {q2.eigenvalues: [6.71, 3.86, 1.43], q2.eigenvectors: null}
  '(a) $\boxed{\lambda \in \{6.71, 3.86, 1.43\}}$': {q2.eigenvalues: [6.71, 3.86, 1.43]}
  '(a) $\boxed{(\lambda_1, \lambda_2, \lambda_3) \approx (6.71, 3.86, 1.43)}$': {q2.eigenvalues: [6.71, 3.86, 1.43]}
  '(a) $\boxed{\lambda_1, \lambda_2, \lambda_3 = 6.71, 3.86, 1.43}$': {q2.eigenvalues: [6.71, 3.86, 1.43]}
  '(a) The eigenvalues are $\boxed{6.71,\ 3.86,\ 1.43}$': {q2.eigenvalues: [6.71, 3.86, 1.43]}
  '(a) $\boxed{\lambda_3 = 1, \lambda_1 = 3 + \sqrt{2}, \lambda_2 = 3}$': {q2.eigenvalues: [4.414213562, 3, 1]}
  '(a) $\boxed{\lambda_1 = 6.71, \lambda_2 = 3.86}$': {q2.eigenvalues: null}
  '(a) $\boxed{\lambda_1 = 6.71, \lambda_2 = 3.86, \lambda_2 = 1.43}$': {q2.eigenvalues: null}
  '(a) $\boxed{(0.60, -0.06, -0.80)}$': {q2.eigenvalues: {likely: [0.6, -0.06, -0.8]}}
  ? '(a) \[\boxed{e_1 = \frac{1}{\sqrt{4}}\begin{pmatrix}1\\-1\\0\end{pmatrix},
    e_2 = -\frac12[2, 0, 4]^T, e_3 = \pm(1, 2, 3)/\sqrt{16}}\]'
  : {q2.eigenvectors: [[0.5, -0.5, 0], [-1, 0, -2], [0.25, 0.5, 0.75]]}
  ? '(a) \[\boxed{e_1 = \begin{bmatrix}\frac{1}{\sqrt4}\\-\frac{3}{4}\\\frac{\sqrt9}{5}\end{bmatrix},
    e_2 = \begin{bmatrix}1/\sqrt4\\-\sqrt{9}/2\\0\end{bmatrix},
    e_3 = \begin{pmatrix}\dfrac12\\[8pt]\dfrac{-1}{4}\\[8pt]1\end{pmatrix}}\]'
  : {q2.eigenvectors: [[0.5, -0.75, 0.6], [0.5, -1.5, 0], [0.5, -0.25, 1]]}
  ? '(a) $\boxed{e_1 = [0.1\ \ {-0.2}\ \ 0.3]^T}$ $\boxed{e_2 = \left(\begin{smallmatrix}0.4\\-0.5\\0.6\end{smallmatrix}\right)}$
    $\boxed{e_3 = \Bigg(0.7, 0.8, -0.9\Bigg)}$'
  : {q2.eigenvectors: [[0.1, -0.2, 0.3], [0.4, -0.5, 0.6], [0.7, 0.8, -0.9]]}
  '(a) $\boxed{V = \begin{bmatrix}1&2&3\\4&-5&6\\7&8&9\end{bmatrix}}$': {q2.eigenvectors: [[1, 4, 7], [2, -5, 8], [3, 6, 9]]}
  '(a) $\boxed{V = \begin{vmatrix}1&2&3\\4&5&6\\7&8&9\end{vmatrix}}$': {q2.eigenvectors: null}
  '(a) $\boxed{V = \begin{bmatrix}1&&3\\4&5&6\\7&8&9\end{bmatrix}}$': {q2.eigenvectors: null}
  '(a) $\boxed{\lambda_1 = 1.4, \lambda_2 = 3.9, \lambda_3 = 6.7}$ \par (e) $\boxed{MSE = \lambda_3}$': {q2.mse: null}
  '(a) $\boxed{\lambda_1 = 1.4, \lambda_2 = 3.9, \lambda_3 = 6.7}$ \par (e) $\boxed{MSE = \lambda_{\min}}$': {q2.mse: 1.4}
  '(a) $\boxed{\lambda_1 = 1.4, \lambda_2 = 3.9, \lambda_3 = 6.7}$ \par (e) $\boxed{MSE = \lambda_3 = 1.4}$': {q2.eigenvalues: null, q2.mse: 1.4}
  '(a) $\boxed{\lambda_1 = 6.7, \lambda_2 = 3.9, \lambda_3 = 1.4}$ \par (e) $\boxed{MSE = \lambda_3^2}$': {q2.mse: null}
  '(a) $\boxed{\lambda_1 = 6.7, \lambda_2 = 3.9, \lambda_3 = 1.4}$ \par (e) $\boxed{MSE = \lambda_2+\lambda_3}$': {q2.mse: null}
  '(a) $\boxed{\lambda_1 = 6.7, \lambda_2 = 3.9, \lambda_3 = 1.4}$ \par (e) $\boxed{MSE = \lambda_3 = \lambda_3/\lambda_1}$': {q2.mse: null}
  '(a) $\boxed{\lambda_1 = 6.7, \lambda_2 = 3.9, \lambda_3 = 1.4}$ \par (e) $\boxed{MSE = \lambda_1+\lambda_2}$ since $\boxed{\lambda_3 = 1.4}$': {q2.mse: null}
  '(e) $\boxed{MSE = \lambda_3}$': {q2.mse: null}
  '(e) $\boxed{MSE = \lambda_3 \approx 1.43}$ \fbox{Relative MSE = 0.12}': {q2.mse: 1.43}
  '(a) $\boxed{\lambda_1 = 6.7 > \lambda_2 = 3.9 > \lambda_3 = 1.4}$': {q2.eigenvalues: [6.7, 3.9, 1.4]}
  '(a) $\boxed{\begin{cases}\lambda_1 = 6.7\\\lambda_2 = 3.9\\\lambda_3 = 1.4\end{cases}}$': {q2.eigenvalues: [6.7, 3.9, 1.4]}
  '(a) $\boxed{\lambda = 6.7}$ $\boxed{\lambda = 3.9}$ $\boxed{\lambda = 1.4}$': {q2.eigenvalues: {likely: [6.7, 3.9, 1.4]}}
  ? '(a) $\boxed{\Lambda = \begin{bmatrix}7&0&0\\0&4&0\\0&0&1\end{bmatrix}}$
    \par (e) \fbox{MSE $= \lambda_3$ (the smallest)}'
  : {q2.eigenvalues: [7, 4, 1], q2.mse: 1}
  '(e) $\boxed{MSE = \sum_{k=3}^3 \lambda_k = 1.43}$': {q2.mse: 1.43}
  ? '(a) $\boxed{\begin{array}{c|cc}k&\lambda_k&e_k^T\\\hline 2&3.9&(4,5,6)\\1&6.7&(1,2,3)\\3&1.4&(7,8,9)\end{array}}$'
  : {q2.eigenvalues: [6.7, 3.9, 1.4], q2.eigenvectors: [[1, 2, 3], [4, 5, 6], [7, 8, 9]]}
  '(a) $\boxed{V = \left[\begin{array}{c|c|c}1&2&3\\4&5&6\\7&8&9\end{array}\right]}$': {q2.eigenvectors: [[1, 4, 7], [2, 5, 8], [3, 6, 9]]}
  '(a) $\boxed{(\lambda_3, \lambda_2, \lambda_1) = (6.7, 3.9, 1.4)}$': {q2.eigenvalues: [1.4, 3.9, 6.7]}
  '(a) $\boxed{\lambda_1 = 6.71\ \lambda_2 = 3.86\ \lambda_3 = 1.43}$': {q2.eigenvalues: [6.71, 3.86, 1.43]}
  '(v) $\boxed{\lambda_3 = 1.43}$': {q2.mse: {likely: 1.43}}
  '(a) $\boxed{\lambda = 6.7, 3.9, 1.4}$ with eigenvectors \fbox{(1, 2, 3)} \fbox{(4, 5, 6)}': {q2.eigenvalues: [6.7, 3.9, 1.4]}
  ? '(a) $\boxed{\begin{array}{l}e_1 = \begin{bmatrix}1\\2\\3\end{bmatrix}\\e_2 = \begin{bmatrix}4\\5\\6\end{bmatrix}\\
    e_3 = \begin{bmatrix}7\\8\\9\end{bmatrix}\end{array}}$'
  : {q2.eigenvectors: [[1, 2, 3], [4, 5, 6], [7, 8, 9]]}
  '(a) $\boxed{\text{spec } K = \{6.7, 3.9, 1.4\}}$ \par (e) $\boxed{MSE = \lambda_3}$': {q2.mse: {likely: 1.4}}
  '$\boxed{\lambda = 6.7, 3.9, 1.4}$ $\boxed{MSE = \lambda_{\min} = 1.4}$': {q2.eigenvalues: [6.7, 3.9, 1.4], q2.mse: 1.4}
  ? '(a) \fbox{\parbox{9cm}{The eigenvalues are 6.7, 3.9 and 1.4. The matching eigenvectors\\
    are $(1, 2, 3)$, $(4, 5, 6)$ and $(7, 8, 9)$.}}'
  : {q2.eigenvalues: {likely: [6.7, 3.9, 1.4]}, q2.eigenvectors: {likely: [[1, 2, 3], [4, 5, 6], [7, 8, 9]]}}
  ? '(a) \fbox{Eigenvalues: 7, 4, 1} \fbox{for 7: (1, 2, 3)} \fbox{for 4: (4, 5, 6)} \fbox{for 1: (7, 8, 9)}'
  : {q2.eigenvectors: {likely: [[1, 2, 3], [4, 5, 6], [7, 8, 9]]}}
  ? '(a) $\boxed{\begin{array}{cccc}\lambda_k&&e_k\\6.7&1&2&3\\3.9&4&5&6\\1.4&7&8&9\end{array}}$'
  : {q2.eigenvalues: [6.7, 3.9, 1.4], q2.eigenvectors: [[1, 2, 3], [4, 5, 6], [7, 8, 9]]}
  ? '(a) $\boxed{(7, [1, 2, 3]^T), (4, [4, 5, 6]^T)}$ $\boxed{(1, [7, 8, 9]^T)}$'
  : {q2.eigenvalues: {likely: [7, 4, 1]}, q2.eigenvectors: {likely: [[1, 2, 3], [4, 5, 6], [7, 8, 9]]}}
  ? '(a) \fbox{\begin{tabular}{cc}Eigenvalue&Eigenvector\\7&(1, 2, 3)\\4&(4, 5, 6)\\1&(7, 8, 9)\end{tabular}}'
  : {q2.eigenvalues: [7, 4, 1], q2.eigenvectors: [[1, 2, 3], [4, 5, 6], [7, 8, 9]]}
report:
  'Problem 2 \par (a) $\boxed{44/3 \approx 14.66}$ \par (b) \fbox{14 customers}': {store.bayes_1h: 14.666666667, store.map_1h: 14}
  'Problem 2 \par (a) $\boxed{\lambda \mid x \sim \text{Gamma}(44, 3)}$ $\boxed{14.\overline{6}}$': {store.bayes_1h: 14.666666667}
  'Problem 2 \par (a) The posterior \par (b) The Bayesian estimate for the third hour is \fbox{14.67}': {store.bayes_1h: null, store.map_1h: null}
  'Problem 2 \par (a) The posterior \par (b) The Bayesian estimate is \fbox{14.67}': {store.bayes_1h: null, store.map_1h: null}
  'Problem 2 \par (a) The shape is \fbox{44}': {store.bayes_1h: null}
  'Problem 2 \par (a) $\boxed{P(N = 14) = 0.09}$': {store.bayes_1h: null}
  'Problem 2 \par (d) $\boxed{\lambda = 43/3}$ so $\boxed{86/3}$': {store.map_2h: null}
  'Problem 1 \par (a) $\boxed{\sigma^2 = 0.1}$': {store.bayes_1h: null}
  '(a) $\boxed{\sigma^2 = 0.1}$': {store.bayes_1h: null}
  'The Bayesian estimate for the third and fourth hours uses \fbox{14.67}, which gives \fbox{29.33}': {store.bayes_2h: null}
  'Bayesian estimate, third hour: \fbox{14.67} \par MAP estimate, third hour: \fbox{14.33}': {store.bayes_1h: 14.67, store.map_1h: 14.33}
