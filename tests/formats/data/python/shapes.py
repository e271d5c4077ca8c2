def area(width, height):
    if width == height:
        return width * 2
    return (width *
            height)


def unused():
    return 0
