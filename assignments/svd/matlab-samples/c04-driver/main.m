subspace_fit
run('faces.m')
