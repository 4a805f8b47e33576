"""The recipes from which `merge_recipes` draws: each name, its ingredients and its steps."""

from __future__ import annotations

RECIPES: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "Tomato soup": (
        ("800 g tomatoes", "1 onion", "500 ml stock", "6 basil leaves"),
        (
            "Chop the onion finely",
            "Soften it over a low heat",
            "Add the tomatoes and the stock",
            "Simmer for twenty minutes",
            "Blend until smooth",
            "Tear the basil over the top",
        ),
    ),
    "Soda bread": (
        ("450 g wholemeal flour", "1 tsp baking soda", "400 ml buttermilk", "1 tsp salt"),
        (
            "Heat the oven to 220 C",
            "Stir the dry things together",
            "Pour in the buttermilk",
            "Shape a round loaf",
            "Cut a deep cross in it",
            "Bake for thirty-five minutes",
        ),
    ),
    "Green salad": (
        ("1 lettuce", "1 cucumber", "3 tbsp olive oil", "1 tbsp vinegar"),
        (
            "Wash the lettuce",
            "Spin the leaves dry",
            "Slice the cucumber",
            "Whisk the oil with the vinegar",
            "Toss just before serving",
            "Grind pepper over it",
        ),
    ),
    "Mushroom risotto": (
        ("300 g risotto rice", "250 g mushrooms", "1 litre broth", "50 g parmesan"),
        (
            "Keep the broth hot",
            "Brown the mushrooms",
            "Toast the rice for a minute",
            "Ladle in broth as it is absorbed",
            "Beat in the parmesan",
            "Rest it under a lid",
        ),
    ),
    "Lentil dal": (
        ("250 g red lentils", "2 tsp cumin seeds", "1 tsp turmeric", "3 garlic cloves"),
        (
            "Rinse the lentils well",
            "Boil them with the turmeric",
            "Skim off the foam",
            "Fry the cumin and the garlic",
            "Tip the spices into the pot",
            "Thin it with hot water",
        ),
    ),
    "Roast carrots": (
        ("700 g carrots", "2 tbsp honey", "30 g butter", "4 thyme sprigs"),
        (
            "Scrub the carrots",
            "Halve them lengthways",
            "Melt the butter with the honey",
            "Coat them on a tray",
            "Roast until the edges char",
            "Scatter the thyme",
        ),
    ),
    "Apple crumble": (
        ("5 cooking apples", "175 g plain flour", "110 g brown sugar", "100 g cold butter"),
        (
            "Peel and core the apples",
            "Pile the slices in a dish",
            "Rub the butter into the flour",
            "Mix the sugar through",
            "Spread the crumbs loosely",
            "Bake until it bubbles",
        ),
    ),
}
