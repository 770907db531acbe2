import pytest

CENTRED = "C = P - P.mean(axis=0)\n"
MAT = "from scipy.io import savemat\n"
IMAGE = "from PIL import Image\n"


@pytest.mark.parametrize(
    ("item", "code", "expected"),
    [
        ("txt", "open('out.txt', 'w').write(f'{x.std():.4f}\\n')", "passed"),
        ("txt", "np.savetxt('out.txt', [x.var(ddof=1)])", "variance-given"),
        ("txt", "open('out.txt', 'w').write('2.9088')", "pasted"),
        ("txt", "open('out.txt', 'w').write('')", "failed"),
        ("txt", "open('out.txt', 'w').write('no idea')", "failed"),
        ("txt", "print(x.std())", "failed"),
        ("txt", "open('out.txt', 'w').write('3')", "pending"),
        ("centred", CENTRED + "np.savetxt('centred.csv', C)", "passed"),
        ("centred", CENTRED + "import pandas\npandas.DataFrame(C).to_csv('centred.csv')", "passed"),
        ("centred", "np.savetxt('centred.csv', P - P.mean(), delimiter=',')", "failed"),
        ("centred", CENTRED + "np.savetxt('centred.csv', C[1:], delimiter=',')", "failed"),
        ("centred", CENTRED + "np.savetxt('centred.csv', C + 0.001, delimiter=',')", "pending"),
        ("npy", "np.save('out', P.mean(axis=0, keepdims=True))", "passed"),
        ("npy", "np.save('out', P.astype('float32').mean(axis=0))", "passed"),
        ("npy", "np.save('out', P.sum(axis=0))", "failed"),
        ("npy", "np.save('out', {'m': P.mean(axis=0)})", "pending"),
        ("spectrum_npy", "np.save('out', np.fft.fft(x))", "passed"),
        ("spectrum_npy", "np.save('out', np.fft.fft(x).conj())", "failed"),
        ("spectrum_txt", "np.savetxt('out.txt', np.fft.fft(x), header='8 values')", "passed"),
        ("spectrum_txt", "np.savetxt('out.txt', np.fft.fft(x).view(float).reshape(-1, 2))", "passed"),
        ("spectrum_txt", "np.savetxt('out.txt', np.fft.fft(x).real)", "failed"),
        ("saved", "np.savez_compressed('results', K=np.cov(P.T), points=P)", "passed"),
        ("saved", "np.savez('results', K=P.T @ P, other=np.cov(P.T))", "failed"),
        ("saved", "np.savez('results', np.cov(P.T))", "failed"),
        ("saved", "open('results.npz', 'w').write('broken')", "pending"),
        ("mat", MAT + "savemat('out.mat', {'m': P.mean(axis=0)})", "passed"),
        ("mat", MAT + "savemat('out.mat', {'m': P.max(axis=0)})", "failed"),
        ("mat", "open('out.mat', 'w').write('broken')", "pending"),
        ("picture", "plt.plot(x)\nplt.savefig('cloud')", "passed"),
        ("picture", "plt.plot(x)\nplt.show()", "failed"),
        ("picture", "open('cloud.png', 'w').write('broken')", "pending"),
        ("png", IMAGE + "Image.new('L', (30, 20)).save('out.png')", "passed"),
        ("png", "plt.figure(figsize=(3, 2)).savefig('out.png', dpi=10)", "passed"),
        ("png", IMAGE + "Image.new('L', (20, 30)).save('out.png')", "failed"),
    ],
)
def test_verdicts(verdict, item, code, expected):
    assert verdict(item, code) == expected


def test_a_handed_in_copy_does_not_count(verdict):
    assert verdict("txt", "print(x.std())", **{"out.txt": "2.9088"}) == "failed"
