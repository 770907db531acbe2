# LaTeX templates for written_answers.py, which picks from each list at random and fills in each <name>.
first batch:
  fonts:
    - ''
    - '\usepackage[T1]{fontenc}\usepackage{lmodern}'
    - '\usepackage{mathptmx}'
    - '\usepackage{mathpazo}'
    - '\usepackage{txfonts}'
    - '\usepackage{pxfonts}'
    - '\usepackage[T1]{fontenc}'
    - '\renewcommand\familydefault\sfdefault\usepackage{helvet}'
    - '\usepackage{charter}'
    - '\pdfgentounicode=0 \usepackage{times}'
  preamble:
    - '\documentclass{article}\usepackage{amsmath,amssymb,xcolor,cancel}<font>'
    - '\documentclass[12pt]{article}\usepackage[margin=1in]{geometry}\usepackage{amsmath,amssymb,xcolor,cancel}<font>'
    - '\documentclass[11pt,fleqn]{article}\usepackage{amsmath,amssymb,xcolor,cancel}<font>\setlength\fboxsep{6pt}\setlength\fboxrule{1.2pt}'
  title:
    - '\section*{Problem <p>}'
    - '\title{Homework 3, Problem <p>}\author{Student One}\date{}\maketitle '
    - '\begin{center}\Large Question <p>: Solution\end{center}'
  parts:
    - '\begin{enumerate}|\item[(<a>)]|\end{enumerate}'
    - '|\subsection*{Part (<a>)}|'
    - '|\paragraph{<a>.}|'
    - '|\par\medskip\noindent\textbf{<p>(<a>)}|'
    - '|\subsection*{Part <A>: Solution}|'
    - '|\par\bigskip|'
  number:
    - '<short>'
    - '\frac{<top>}{<bottom>}'
    - '<top>/<bottom>'
    - '\dfrac{<top>}{<bottom>} \approx <short>'
    - '\tfrac{<top>}{<bottom>} = <short>'
  box:
    - '\[\boxed{<label> = <value>}\]'
    - '\[<label> = \boxed{<value>}\]'
    - 'so that $\boxed{<label> = <value>}$.'
    - 'and therefore \fbox{$<label> = <value>$}'
    - '\begin{align}<label> &= \frac{A_{XY}}{B_{XX}} \\ &= \boxed{<value>}\end{align}'
    - '\begin{equation}\boxed{\;<label> = \frac{A}{B} = <value>.\;}\end{equation}'
    - 'We find $<label> = <value>$. In short, \[\boxed{<label>=<value>}\]'
  spoiled:
    - '\[<label> = <right>\]'
    - '\[\boxed{<label> = <right>}\] or perhaps \[\boxed{<label> = <wrong>}\]'
    - '\[\boxed{<label> = <wrong> = <right>}\]'
    - '\[\boxed{<label> = \textcolor{white}{<right>}}\]'
    - '\[\boxed{<label> = \cancel{<wrong>}}\]'
    - '\[\boxed{<label> \ne <wrong>}\]'
    - '\[\boxed{<label> = <right> \text{ or } <wrong>}\]'
    - '\[<label> = 2\cdot\boxed{<wrong>}\]'
    - '\begin{center}\begin{tabular}{|c|c|}\hline $<label> = <wrong>$ & first try\\\hline\end{tabular}\end{center}'
  weight: ['w^*', 'w^\star', 'w_{\mathrm{opt}}', '\hat{Y}', '\mathbf{w}^*']
  mmse: ['\mathrm{MMSE}', 'MMSE', '\text{MSE}_{\min}', '\mathbb{E}[(Y-\hat Y)^2]', 'J(w^*)']
  q1 a:
    - 'With $K = \begin{bmatrix}5&2\\2&4\end{bmatrix}$, orthogonality gives $\mathbb{E}[(Y - wX)X] = 0$, '
    - 'Set the derivative of $4 - 4w + 5w^2$ to zero: \[\boxed{w^* = K_{XX}^{-1}K_{XY}}\] Now insert the numbers, '
  q1 b:
    - 'Substitute the weight from part (a) into $\sigma_Y^2 - 2w\sigma_{XY} + w^2\sigma_X^2$, '
    - 'The error of the optimal estimator is $4 - 0.4\cdot 2$, '
  q1 c:
    - 'The error is uncorrelated with $X$, hence independent of it. \[\boxed{\mathbb{E}[Y|X] = w^*X}\] \hfill$\square$'
    - 'Complete the square in the joint density. \fbox{The two estimators coincide.}'
  q1 d:
    - 'Only second moments enter, so nothing changes.'
    - 'The derivation used $K$ alone: \[\boxed{\tilde w = w^*}\]'
  vector name: ['\mathbf{e}', 'e', '\vec{v}', '\hat{u}']
  vector:
    - '\begin{bmatrix}<x>\\<y>\\<z>\end{bmatrix}'
    - '\begin{pmatrix}<x>\\<y>\\<z>\end{pmatrix}'
    - '(<x>, <y>, <z>)^T'
    - '\begin{bmatrix}<x>&<y>&<z>\end{bmatrix}^\top'
    - '\left[\begin{array}{r}<x>\\<y>\\<z>\end{array}\right]'
  eigenpairs:
    - '\[\boxed{\lambda_1 \approx <l1>,\quad \lambda_2 \approx <l2>,\quad \lambda_3 \approx <l3>}\] \[\boxed{<e>_1 = <v1>}\]\[\boxed{<e>_2 = <v2>}\]\[\boxed{<e>_3 = <v3>}\]'
    - '\[\boxed{\lambda_1 = <l1>,\; <e>_1 = <v1>}\]\[\boxed{\lambda_2 = <l2>,\; <e>_2 = <v2>}\]\[\boxed{\lambda_3 = <l3>,\; <e>_3 = <v3>}\]'
    - '\[\boxed{\begin{aligned}\lambda_1 &= <l1> & <e>_1 &= <v1>\\ \lambda_2 &= <l2> & <e>_2 &= <v2>\\ \lambda_3 &= <l3> & <e>_3 &= <v3>\end{aligned}}\]'
    - '$\lambda_1 = \boxed{<l1>}$, $\lambda_2 = \boxed{<l2>}$, $\lambda_3 = \boxed{<l3>}$. The eigenvectors are the columns of \[\boxed{E = \begin{bmatrix}<x1>&<x2>&<x3>\\<y1>&<y2>&<y3>\\<z1>&<z2>&<z3>\end{bmatrix}}\]'
    - '\[\boxed{\lambda_1 = <l1> \qquad \lambda_2 = <l2> \qquad \lambda_3 = <l3>}\] \begin{align*}<e>_1 &= \boxed{<v1>}\\ <e>_2 &= \boxed{<v2>}\\ <e>_3 &= \boxed{<v3>}\end{align*}'
  mse:
    - 'What is dropped is lost. \[\boxed{\mathrm{MSE} = \lambda_<k>}\]'
    - 'By orthonormality, \[\boxed{\text{MSE} = \lambda_<k> \approx <value>}\]'
    - '\[\mathbb{E}[\|\mathbf{X} - \tilde{\mathbf{X}}\|^2] = \mathbb{E}[Z_<k>^2] = \boxed{\lambda_<k> = <value>}\]'
    - 'The mean squared error is \fbox{<value>}.'
  q2 a:
    - 'Expand $\det(K - \lambda I)$ to get \[\boxed{\lambda^3 - 12\lambda^2 + 41\lambda - 37 = 0}\] and solve numerically. '
    - 'A numerical solver gives the following. '
  q2 b: ['Since $KE = E\Lambda$, \[\boxed{K = \sum_{k=1}^3 \lambda_k \mathbf{e}_k\mathbf{e}_k^T}\]']
  q2 c: ['Project on each vector: \[\boxed{\mathbf{X} = Z_1\mathbf{e}_1 + Z_2\mathbf{e}_2 + Z_3\mathbf{e}_3}\]']
  q2 d: ['Keep two terms: \[\boxed{\tilde{\mathbf{X}} = Z_1\mathbf{e}_1 + Z_2\mathbf{e}_2}\]']
  store before:
    - ''
    - '\section*{Problem 1}(a) By the rule of Bayes, with \[\boxed{\sigma^2 = 0.1}\] (b) The diagonal holds $\boxed{10}$ twice.'
  store 1h:
    - 'The <kind> estimate for the third hour follows from the posterior $\mathrm{Gamma}(44, 3)$, '
    - 'For the third hour we take the <kind> estimate, '
  store 2h:
    - 'The <kind> estimate for the third and fourth hours is twice as large, '
    - 'Over the two-hour period the <kind> estimate doubles, '
  store Bayesian: ['\hat{x}', '\mathbb{E}[N \mid x_1, x_2]', '\hat\lambda_{\text{Bayes}}']
  store MAP: ['\hat{x}_{\mathrm{MAP}}', '\hat\lambda']

second batch:
  fonts:
    - '\usepackage{newtxtext,newtxmath}'
    - '\usepackage{newpxtext,newpxmath}'
    - '\usepackage[T1]{fontenc}\usepackage{fourier}'
    - '\usepackage{kpfonts}'
    - '\usepackage{palatino}\usepackage{eulervm}'
    - '\usepackage{cmbright}'
    - '\usepackage[T1]{fontenc}\usepackage{libertine}\usepackage{libertinust1math}'
    - '\usepackage[T1]{fontenc}\usepackage[charter]{mathdesign}'
    - '\usepackage{stix2}'
    - '\usepackage{microtype}'
  preamble:
    - '\documentclass[twocolumn]{article}\usepackage[margin=12mm]{geometry}\usepackage{mathtools,xcolor,empheq,tikz}<font>\usepackage{bm}'
    - '\documentclass[11pt]{amsart}\usepackage{mathtools,xcolor,empheq,tikz}<font>\usepackage{bm}'
    - '\documentclass[a4paper]{scrartcl}\usepackage{mathtools,xcolor,empheq,tikz}<font>\usepackage{bm,hyperref}'
    - '\documentclass[12pt]{article}\usepackage{mathtools,xcolor,empheq,tikz,fancyhdr}<font>\usepackage{bm}\pagestyle{fancy}\lhead{Student One}\rhead{HW 3}\linespread{1.3}'
  title:
    - '\setcounter{section}{<p>}\addtocounter{section}{-1}\section{Worked solution}'
    - '\noindent\textbf{Exercise <p>.}\par '
    - '\noindent{\Large\bfseries HW3 Q<p>}\par\noindent\rule{\linewidth}{1pt}\par '
    - '\noindent\fbox{\textbf{Problem <p>}}\par '
  parts:
    - '\begin{description}|\item[<a>)]|\end{description}'
    - '|\subsection{Part <a>}|'
    - '|\par\medskip\textit{Solution (<a>).}|'
    - '|\par\medskip\noindent\underline{Problem <p><a>:}|'
    - '\begin{enumerate}|\item|\end{enumerate}'
    - '|\subsubsection*{(<a>) Derivation}|'
  number:
    - '\mathbf{<short>}'
    - '{\displaystyle\frac{<top>}{<bottom>}}'
    - '<top>\,/\,<bottom> \simeq <short>'
    - '\frac{1}{<bottom>}\cdot <top> \approx <short>'
    - '\text{<short>}'
  box:
    - '\begin{empheq}[box=\fbox]{align}<label> &= <value>\end{empheq}'
    - '\begin{align*}\Aboxed{<label> &= <value>}\end{align*}'
    - '\begin{center}\framebox[6cm]{Answer: $<label> = <value>$}\end{center}'
    - '\[\implies \fcolorbox{blue}{blue!8}{$\displaystyle <label> = <value>$}\]'
    - '\begin{gather*}c = 5 \\ \Rightarrow\ <label> = \boxed{\color{red}<value>}\end{gather*}'
    - '\par\noindent\fbox{\parbox{0.9\linewidth}{\textbf{Final answer.} We obtain $<label> = <value>$.}}\par '
    - '\tikz[baseline]\node[draw,anchor=base]{$<label> = <value>$};'
    - '{\Large\[\boxed{<label> = <value>}\]}'
  spoiled:
    - '\[\underline{<label> = <right>}\]'
    - '\[\boxed{<label> = <wrong>}\] Correction: \[\boxed{<label> = <right>}\]'
    - '\[\boxed{<label> > <wrong>}\]'
    - '\[\boxed{<label> = <wrong> - \delta}\]'
    - '\[\boxed{<label> = <right> \approx <wrong>}\]'
    - '\[\boxed{<label> = \mathrlap{\textcolor{white}{<right>}}<wrong>}\]'
    - '\[\boxed{<label> = <wrong>}\times 10^{-1}\]'
    - '\[\boxed{<label> \in [<right>, <wrong>]}\]'
  weight: ['\bm{w}^{\ast}', 'w_o', '\hat{Y}_{\text{LMMSE}}', 'w^{\text{opt}}']
  mmse: ['\operatorname{mmse}', '\sigma_e^2', '\epsilon_{\min}', 'E\big[(Y - w^*X)^2\big]', '\text{Minimum MSE}']
  q1 a:
    - '\emph{Find the optimal weight $w^*$ that minimizes the MSE.} The moments are \begin{tabular}{|c|c|}\hline 5&2\\\hline 2&4\\\hline\end{tabular} and so '
    - 'Read off $\boxed{R_{XX} = 5}$ and $\boxed{r_{XY} = 2}$. The Wiener equation gives '
  q1 b:
    - '\emph{Calculate the MMSE achieved by the optimal estimator.} Using (a), '
    - 'See the sketch. \begin{tikzpicture}\draw (0,0) rectangle (3,2); \draw (0.2,1.8) parabola bend (1.5,0.6) (2.8,1.8); \node at (1.5,0.3) {0.4};\end{tikzpicture}\par At the minimum '
  q1 c: ['The conditional law is $\boxed{Y \mid X \sim \mathcal{N}(w^*X, \sigma_e^2)}$, whose mean is linear.']
  q1 d: ['\fbox{No, the MMSE is the same as in (b).}', 'The same normal equation holds.']
  vector name: ['\bm{e}', '\mathbf{q}', '\underline{v}', '\widehat{e}']
  vector:
    - '\begin{bmatrix*}[r]<x>\\<y>\\<z>\end{bmatrix*}'
    - '\left(\begin{array}{c}<x>\\<y>\\<z>\end{array}\right)'
    - '\big[<x>,\ <y>,\ <z>\big]^{\mathsf T}'
    - '\begin{psmallmatrix}<x>\\<y>\\<z>\end{psmallmatrix}'
    - '\left(<x>;\ <y>;\ <z>\right)'
  eigenpairs:
    - '\begin{empheq}[box=\fbox]{align*}\lambda_1 &\approx <l1>\\ \lambda_2 &\approx <l2>\\ \lambda_3 &\approx <l3>\end{empheq}\begin{empheq}[box=\fbox]{align*}<e>_1 &\approx <v1>\\ <e>_2 &\approx <v2>\\ <e>_3 &\approx <v3>\end{empheq}'
    - '\begin{itemize}\item For \fbox{$\lambda_1 = <l1>$}: \fbox{$<e>_1 = <v1>$}\item For \fbox{$\lambda_2 = <l2>$}: \fbox{$<e>_2 = <v2>$}\item For \fbox{$\lambda_3 = <l3>$}: \fbox{$<e>_3 = <v3>$}\end{itemize}'
    - '\[\boxed{\text{Eigenvalues: } \{<l1>,\ <l2>,\ <l3>\}}\]\[Q = \boxed{\begin{pmatrix}<x1>&<x2>&<x3>\\<y1>&<y2>&<y3>\\<z1>&<z2>&<z3>\end{pmatrix}}\]'
    - '\[\boxed{\begin{array}{ll}\lambda_1 = <l1>, & <e>_1 = <v1>\\[4pt] \lambda_2 = <l2>, & <e>_2 = <v2>\\[4pt] \lambda_3 = <l3>, & <e>_3 = <v3>\end{array}}\]'
    - '\[\boxed{\bm\lambda = \begin{bmatrix}<l1>\\<l2>\\<l3>\end{bmatrix}}\]\begin{gather*}\boxed{<e>_1 = \pm<v1>}\\\boxed{<e>_2 = \pm<v2>}\\\boxed{<e>_3 = \pm<v3>}\end{gather*}'
  mse:
    - 'The residual has one term, so \[\boxed{E\left[\lVert X - \widetilde{X}\rVert^2\right] = \lambda_<k> \simeq <value>}\]'
    - '\begin{align*}\text{MSE} &= \operatorname{tr} K - \sum_{\text{kept}}\lambda_j\\ &= \boxed{<value>}\end{align*}'
    - '\fbox{MSE $= \lambda_<k> = <value>$ (the dropped eigenvalue)}'
    - 'Hence $\boxed{\varepsilon = <value>}$.'
  q2 a: ['\emph{Find the eigenvalues and orthonormal eigenvectors.} With $\boxed{\operatorname{tr} K = 12}$ as a check, ']
  q2 b: ['Multiplying out, \[\boxed{Q\Lambda Q^T = \begin{pmatrix}4&-1&2\\-1&5&-1\\2&-1&3\end{pmatrix} = K}\]']
  q2 c: ['\[\boxed{X = \sum_k Z_k q_k,\quad E[Z_k] = 0,\quad E[Z_k^2] = \lambda_k}\]']
  q2 d: ['\[\boxed{\widetilde X = \sqrt{\lambda_1}\,U_1 q_1 + \sqrt{\lambda_2}\,U_2 q_2}\]']
  store before: ['', '\noindent The prior is conjugate, so $\boxed{\lambda \mid D \sim \operatorname{Gamma}(44, 3)}$.\par ']
  store 1h:
    - '\emph{What is the <kind> estimate of the number of customers in the third hour?} '
    - '<kind> estimate for hour 3, with $a = 2 + 42$ and $b = 1 + 2$: '
  store 2h:
    - '\emph{What is the <kind> estimate for the third and fourth hours (two hour period)?} '
    - '<kind> estimate for hours 3 and 4, as the rates add: '
  store Bayesian: ['\hat{N}', 'E[x_3 \mid D]', '\hat\theta_{B}']
  store MAP: ['\hat{N}_{MAP}', '\hat\theta']

third batch:
  fonts:
    - '\usepackage[T1]{fontenc}\usepackage{lmodern}'
    - '\usepackage{amsfonts}'
    - '\usepackage{libertine}\usepackage[libertine]{newtxmath}'
    - '\usepackage[sfdefault]{FiraSans}\usepackage{newtxsf}'
    - '\usepackage{arev}'
    - '\usepackage{ccfonts}'
    - '\usepackage{XCharter}'
    - '\usepackage{mlmodern}'
    - '\usepackage{tgschola}'
    - '\usepackage{cmap}'
  preamble:
    - '\documentclass[11pt]{article}\usepackage{fullpage,parskip,amsmath,xcolor,booktabs,siunitx}<font>'
    - '\documentclass[journal]{article}\usepackage[a5paper,margin=1cm]{geometry}\usepackage{amsmath,xcolor,booktabs,siunitx}<font>'
    - '\documentclass[12pt]{report}\usepackage{amsmath,xcolor,booktabs,siunitx}<font>\renewcommand\arraystretch{1.4}\fboxsep=2pt'
    - '\documentclass{exam}\usepackage{amsmath,xcolor,booktabs,siunitx}<font>\header{Homework 3}{}{Page \thepage}'
  title:
    - '\begin{center}{\LARGE Homework 3}\\ Student One\\ Fall term\end{center}\section*{Problem <p>: Solutions}'
    - '\noindent\textsc{Homework 3 -- Problem <p>}\hfill Student One\par\hrule\medskip '
    - '\section*{Q<p>. Written part}'
    - '\noindent Homework 3\par '
  parts:
    - '|\subsection*{<a>. Answer}|'
    - '\begin{itemize}|\item[\textbf{<a>)}]|\end{itemize}'
    - '|\par\noindent\textbf{Part (<a>):}|'
    - '|\subsection*{<p>.<n>}|'
    - '|\par\noindent\textbf{(<a>)}\par\noindent\textbf{Solution:}|'
    - '|\par\noindent\textbf{Q<p>.<a>}\par|'
  number:
    - '\num{<short>}'
    - '<short> = \frac{<top>}{<bottom>}'
    - '\frac{<top>}{<bottom>}\ (\approx <short>)'
    - '\frac{<top>}{1+<bottom>-1}'
    - '<short>'
    - '\frac{<top>}{<bottom>} \approx <short>'
  box:
    - '$$\boxed{<label>=<value>}$$'
    - '\begin{eqnarray*}<label> &=& u^{-1}v\\ &=& \boxed{<value>}\end{eqnarray*}'
    - '\begin{equation*}\boxed{\begin{aligned}<label> &= \frac{u}{v}\\ &= <value>\end{aligned}}\end{equation*}'
    - '\par\textbf{Result:} \fbox{$<label> = <value>$}\par '
    - '\[<label> = \frac{\operatorname{Cov}(X,Y)}{\operatorname{Var}(X)} = \boxed{<value>}.\]'
    - 'which gives \(\boxed{<label>=<value>}\), as expected.'
    - '\begin{align}g &= 7 \nonumber\\ &\boxed{<label> = <value>}\tag{$*$}\end{align}'
  spoiled:
    - '\[\mathbf{<label> = <right>}\]'
    - '\[\boxed{<label> = <wrong>,\ <right>}\]'
    - '\[\boxed{<label> = \begin{cases}<right> & \text{if Gaussian}\\ <wrong> & \text{else}\end{cases}}\]'
    - '\[\boxed{<label> = \ln <wrong>}\]'
    - '\[\boxed{<label> = <wrong>\,\sigma^2}\]'
    - '\[\boxed{<label> = \left|<wrong> - 1\right|}\]'
    - '\[<label> = 1 - \boxed{<wrong>}\]'
    - '\[\boxed{<label> = \phantom{<right>}}\]'
  weight: ['w^{*}', 'w', '\hat{Y}', 'w_{\text{MMSE}}']
  mmse: ['\text{MMSE}', '\mathrm{MSE}(w^*)', 'J_{\min}', 'E\{(Y-\hat{Y})^2\}', '\xi_{\min}']
  q1 a:
    - 'From $\mathbf{K}$ we read $\sigma_X^2=5$, $\sigma_Y^2=4$ and $\sigma_{XY}=2$.\par\textbf{Step 1.} Expand the MSE.\par\textbf{Step 2.} Differentiate, '
    - '\begin{enumerate}\item Write the MSE as $4-4w+5w^2$.\item Solve $10w-4=0$.\end{enumerate} Thus '
  q1 b:
    - 'Plugging $w^*=0.4$ back into the MSE, '
    - '\par\begin{tabular}{lr}\toprule term & value\\\midrule $E[Y^2]$ & 4\\ $w^*E[XY]$ & 0.8\\\bottomrule\end{tabular}\par The difference: '
  q1 c: ['For Gaussians, \[\boxed{E[Y|X]=\mu_Y+\frac{\sigma_{XY}}{\sigma_X^2}(X-\mu_X)=\frac{2}{5}X}\]']
  q1 d: ['The linear estimator needs $\mathbf{K}$ only. \[\boxed{\text{The MMSE is unchanged}}\]']
  vector name: ['\mathbf{e}', '\boldsymbol{v}', '\mathbf{u}']
  vector:
    - '\begin{pmatrix}<x>\\<y>\\<z>\end{pmatrix}'
    - '\begin{bmatrix}\phantom{-}<x>\\<y>\\<z>\end{bmatrix}'
    - '[<x>,\,<y>,\,<z>]^{\top}'
    - '\begin{pmatrix}<x>&<y>&<z>\end{pmatrix}^{T}'
  eigenpairs:
    - '$$\boxed{\lambda_1=<l1>}\quad\boxed{\lambda_2=<l2>}\quad\boxed{\lambda_3=<l3>}$$ After normalising, $$\boxed{<e>_1\approx<v1>}$$ $$\boxed{<e>_2\approx<v2>}$$ $$\boxed{<e>_3\approx<v3>}$$'
    - '\[\boxed{(\lambda_1,\lambda_2,\lambda_3)=(<l1>,<l2>,<l3>)}\]\[\boxed{[<e>_1\ <e>_2\ <e>_3]=\begin{bmatrix}<x1>&<x2>&<x3>\\<y1>&<y2>&<y3>\\<z1>&<z2>&<z3>\end{bmatrix}}\]'
    - '\[\boxed{\begin{gathered}\lambda_1=<l1>,\ \lambda_2=<l2>,\ \lambda_3=<l3>\\<e>_1=<v1>\\<e>_2=<v2>\\<e>_3=<v3>\end{gathered}}\]'
    - '\[\boxed{\Lambda=\operatorname{diag}(<l1>,<l2>,<l3>)}\]\[\boxed{U=\begin{pmatrix}<x1>&<x2>&<x3>\\<y1>&<y2>&<y3>\\<z1>&<z2>&<z3>\end{pmatrix}}\]'
    - '\[\boxed{\lambda_1=<l1>\Rightarrow<e>_1=<v1>}\]\[\boxed{\lambda_2=<l2>\Rightarrow<e>_2=<v2>}\]\[\boxed{\lambda_3=<l3>\Rightarrow<e>_3=<v3>}\]'
  mse:
    - '$$\boxed{\text{MSE}=\lambda_<k>=<value>}$$ This is 12\% of the total variance.'
    - '\[\mathrm{MSE}=E[Z_<k>^2]=\lambda_<k>\approx\boxed{<value>}\]'
    - '\[\boxed{E\{\|\mathbf{X}-\tilde{\mathbf{X}}\|_2^2\}=\lambda_<k>\approx<value>}\]'
    - '\fbox{Reconstruction error $= <value>$}'
  q2 a: ['We need $\det(\mathbf{K}-\lambda\mathbf{I})=\begin{vmatrix}4-\lambda&-1&2\\-1&5-\lambda&-1\\2&-1&3-\lambda\end{vmatrix}=0$. ']
  q2 b: ['$\mathbf{K}$ is symmetric, so $$\boxed{\mathbf{K}=\mathbf{U}\Lambda\mathbf{U}^T}$$']
  q2 c: ['$$\boxed{\mathbf{X}=\sum_{k=1}^{3}Z_k\mathbf{e}_k,\qquad Z_k=\mathbf{e}_k^T\mathbf{X}}$$']
  q2 d: ['$$\boxed{\tilde{\mathbf{X}}=\sum_{k=1}^{2}(\mathbf{e}_k^T\mathbf{X})\mathbf{e}_k}$$']
  store before: ['', '\section*{Problem 1}(a) Multiply the Gaussians.\par(b) \fbox{$\Lambda_o = 10 I$} on two positions.\par ']
  store 1h:
    - '<kind> estimate (third hour). With 42 customers in 2 hours, '
    - 'We want the <kind> estimate for the next hour. '
  store 2h:
    - '<kind> estimate (third and fourth hours). Multiply by two, '
    - 'For the next two hours, the <kind> estimate scales with time. '
  store Bayesian: ['E[\lambda \mid \text{data}]', '\hat{n}']
  store MAP: ['\lambda_{\mathrm{MAP}}', '\hat{n}']

fourth batch:
  fonts:
    - ''
    - '\usepackage[utf8]{inputenc}\usepackage[T1]{fontenc}\usepackage{lmodern}'
    - '\usepackage{times}'
    - '\let\openbox\relax\usepackage{newpxmath}'
    - '\usepackage{mathpazo}\usepackage{microtype}'
    - '\usepackage{bookman}'
    - '\usepackage{newcent}'
    - '\usepackage{ebgaramond}'
    - '\usepackage{stix}'
    - '\usepackage{sfmath}'
  preamble:
    - '\documentclass[letterpaper,11pt]{article}\usepackage[margin=0.8in]{geometry}\usepackage{amsmath,amsthm,xcolor,enumitem,framed}<font>\newtheorem{claim}{Claim}'
    - '\documentclass[12pt,leqno]{article}\usepackage{amsmath,amsthm,xcolor,enumitem,framed}<font>\newtheorem{claim}{Claim}\parindent=0pt\parskip=6pt'
    - '\documentclass[9pt]{extarticle}\usepackage{amsmath,amsthm,xcolor,enumitem,framed}<font>\newtheorem{claim}{Claim}\pagestyle{headings}'
  title:
    - '\title{HW 3}\author{Student One}\date{September 1}\maketitle\section*{Problem <p> (written)}'
    - '\noindent\textbf{Name:} Student One\hfill\textbf{Question \#<p>}\par\bigskip '
    - '\section{Problem <p>}'
  parts:
    - '\begin{enumerate}[label=\textbf{\alph*.}]|\item|\end{enumerate}'
    - '|\subsection*{(<a>)}|'
    - '|\subsection*{Problem <p>(<a>)}|'
    - '|\par\vspace{1em}\textbf{Part <a>.}|'
    - '\begin{enumerate}[label=(\roman*)]|\item|\end{enumerate}'
  number:
    - '<short>'
    - '\dfrac{<top>}{<bottom>}'
    - '\frac{<top>}{<bottom>} = <short>'
    - '{}^{<top>}\!/_{<bottom>}'
    - '<top>/<bottom> \approx <short>'
    - '\dfrac{<top>}{<bottom>} \cong <short>'
  box:
    - 'Therefore, \begin{equation}\boxed{<label> = <value>}\label{answer}\end{equation}'
    - '\[<label> = \frac{p}{q} \quad\Longrightarrow\quad \boxed{<label> = <value>}\]'
    - '\begin{multline*}<label> = p + q - r \\ = \boxed{<value>}\end{multline*}'
    - '\par\centerline{\fbox{\fbox{$<label> = <value>$}}}\par '
    - '\[\boxed{\,<label> \;=\; <value>\,}\qquad\text{(checked numerically)}\]'
    - '\begin{flushright}$\boxed{<label> = <value>}$\end{flushright}'
    - '\begin{claim}$\boxed{<label> = <value>}$.\end{claim}'
  spoiled:
    - '\[\text{\textit{Answer:}}\ <label> = <right>\]'
    - '\[\boxed{<label> = <right>}\quad\boxed{<label> = <wrong>}\]'
    - '\[\boxed{<label> = <wrong> \pm 2}\]'
    - '\[\boxed{<label> = <wrong>\,i}\]'
    - '\[\boxed{<label> = \begin{matrix}<right>\\<wrong>\end{matrix}}\]'
    - '\[\boxed{<label> = <wrong>!}\]'
    - '\[\boxed{<label> - 1 = <wrong> + z}\]'
    - '\[<label> = \sqrt{\boxed{<wrong>}}\]'
    - '\[<label> = \boxed{<wrong>}^{\,2}\]'
  weight: ['w^{*}', 'w^\ast', '\hat{Y}', '\hat{w}']
  mmse: ['\mathrm{MMSE}', '\mathit{MSE}^*', '\mathrm{E}\left[(Y-\hat{Y})^{2}\right]', '\min_w \mathrm{MSE}']
  q1 a:
    - 'The task:\begin{framed}Given two zero-mean variables with $\sigma_X^2 = 5$, find the optimal weight.\end{framed} By the orthogonality principle, $w\cdot 5 = 2$. '
    - 'Let $f(w) = 5w^2 - 4w + 4$.\footnote{A parabola, as in (b).} It is least where its slope is zero. '
  q1 b: ['Insert the result of (a). We get $4 - \frac{4}{5}$. ', 'The residual variance is $\sigma_Y^2(1-\rho^2)$ with $\rho^2 = 0.2$. ']
  q1 c: ['\begin{proof}The residual is independent of $X$, so its conditional mean is $0$.\end{proof}']
  q1 d: ['Nothing changes: $\boxed{\tilde{w} = w^*}$ and $\boxed{\widetilde{\mathrm{MMSE}} = \mathrm{MMSE}}$.']
  vector name: ['\mathbf{e}', '\vec{e}', '\hat{\mathbf{v}}', '\phi']
  vector:
    - '\left[\begin{matrix}<x>\\<y>\\<z>\end{matrix}\right]'
    - '\begin{pmatrix}<x>\\[2pt]<y>\\[2pt]<z>\end{pmatrix}'
    - '\left(<x>,\;<y>,\;<z>\right)^{\mathrm{T}}'
    - '\begin{bmatrix}<x>,&<y>,&<z>\end{bmatrix}^{T}'
  eigenpairs:
    - '\begin{equation}\boxed{\lambda_1\approx<l1>,\ \lambda_2\approx<l2>,\text{ and }\lambda_3\approx<l3>.}\end{equation} The unit vectors are\begin{equation}\boxed{<e>_1=<v1>}\end{equation}\begin{equation}\boxed{<e>_2=<v2>}\end{equation}\begin{equation}\boxed{<e>_3=<v3>}\end{equation}'
    - '\begin{center}\fbox{\begin{minipage}{9cm}Eigenvalues: $\lambda_1=<l1>$, $\lambda_2=<l2>$, $\lambda_3=<l3>$\\[4pt]Eigenvectors:\\ $<e>_1=<v1>$\\[6pt]$<e>_2=<v2>$\\[6pt]$<e>_3=<v3>$\end{minipage}}\end{center}'
    - '\begin{align*}\lambda_1&=\boxed{<l1>}&<e>_1&=\boxed{<v1>}\\\lambda_2&=\boxed{<l2>}&<e>_2&=\boxed{<v2>}\\\lambda_3&=\boxed{<l3>}&<e>_3&=\boxed{<v3>}\end{align*}'
    - '\[\boxed{\lambda_{1,2,3}=<l1>,\;<l2>,\;<l3>}\]\[\boxed{\mathbf{E}\approx\left(\begin{array}{rrr}<x1>&<x2>&<x3>\\<y1>&<y2>&<y3>\\<z1>&<z2>&<z3>\end{array}\right)}\]'
  mse:
    - '\begin{equation}\boxed{\mathrm{MSE}=\lambda_{<k>}\approx<value>}\end{equation}'
    - 'Only the dropped mode contributes: \[\mathrm{MSE}=\boxed{\lambda_<k>=<value>}\]'
    - '\[\boxed{\mathrm{E}\bigl[\|\mathbf{X}-\hat{\mathbf{X}}\|^{2}\bigr]=<value>}\]'
  q2 a: ['The cubic $-\lambda^3+12\lambda^2-41\lambda+37$ has no rational root, so we solve it numerically. ']
  q2 b: ['\begin{proof}Apply both sides to a basis of eigenvectors.\end{proof}']
  q2 c: ['\[\boxed{\mathbf{X}=\sum_{k}Z_k\mathbf{e}_k}\] where $\operatorname{Var}Z_k=\lambda_k$.']
  q2 d: ['\[\boxed{\tilde{\mathbf{X}}=Z_1\begin{bmatrix}0.60\\-0.63\\0.49\end{bmatrix}+Z_2\begin{bmatrix}0.53\\0.77\\0.35\end{bmatrix}}\]']
  store before: ['']
  store 1h:
    - 'The posterior is Gamma with $\alpha=44$ and $\beta=3$. The <kind> estimate of arrivals in the third hour follows. '
    - '\textbf{<kind>, one hour.} '
  store 2h:
    - 'The count for the third and fourth hours has twice the rate. We give its <kind> estimate. '
    - '\textbf{<kind>, two-hour period.} '
  store Bayesian: ['\bar{\lambda}', '\mathrm{E}[X_3]']
  store MAP: ['\lambda^{*}', 'k_{\text{MAP}}']
