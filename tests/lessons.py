from pages import best_guess, classification, huber, penalties, quantiles, training, your_data

PAGES = {
    "/penalties": penalties.LESSON,
    "/best-guess": best_guess.LESSON,
    "/": huber.LESSON,
    "/training": training.LESSON,
    "/quantiles": quantiles.LESSON,
    "/classification": classification.LESSON,
    "/your-data": your_data.LESSON,
}
