import numpy
import matplotlib.pyplot as pyplot

original = numpy.genfromtxt("sdata.csv", delimiter=",")
average = numpy.array([original[:, c].mean() for c in range(3)])
shifted = original - average
result = numpy.linalg.svd(shifted, full_matrices=False)
firstAxis, secondAxis = result[2][0], result[2][1]
firstWeights = result[0][:, 0:1] * result[1][0]
secondWeights = result[0][:, 1:2] * result[1][1]
rankOne = firstWeights * firstAxis + average
rankTwo = rankOne + secondWeights * secondAxis


def draw(title, clouds, arrows=()):
    axes = pyplot.figure().add_subplot(111, projection="3d")
    for points, color in zip(clouds, ["red", "blue"]):
        axes.scatter(points[:, 0], points[:, 1], points[:, 2], color=color, s=5)
    for arrow in arrows:
        axes.plot([0, 6 * arrow[0]], [0, 6 * arrow[1]], [0, 6 * arrow[2]], color="black")
    axes.set_title(title)
    pyplot.show()


draw("Original", [original])
draw("Best line", [shifted], [firstAxis])
draw("Best plane", [shifted], [firstAxis, secondAxis])
draw("Rank two", [original, rankTwo])
print("The vector b is " + str(average))
print("The best line is along " + str(firstAxis) + " and the plane adds " + str(secondAxis))
print("The rank one squared error is " + str(numpy.sum(numpy.power(original - rankOne, 2))))
print("The rank two squared error is " + str(numpy.sum(numpy.power(original - rankTwo, 2))))
