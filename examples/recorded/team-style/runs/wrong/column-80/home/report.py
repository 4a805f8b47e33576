"""Sum up the week's orders."""


def total(orders):
    result = 0
    for order in orders:
        result += order["price"] * order["count"]
    return result
