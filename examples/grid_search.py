"""Choose a network for an ordinary table with scikit-learn's tools. Needs `scikit-learn`."""

from sklearn.datasets import load_wine
from sklearn.model_selection import GridSearchCV, train_test_split

from melonink import MeloninkClassifier

x_train, x_test, y_train, y_test = train_test_split(*load_wine(return_X_y=True), random_state=0)
choices = {"layers": ["dense:8 sigmoid", "dense:64 relu dense:64 relu"], "learning_rate": [0.001, 0.01]}
search = GridSearchCV(MeloninkClassifier(random_state=0), choices).fit(x_train, y_train)
print(f"{search.best_params_}: {search.score(x_test, y_test):.1%} of unseen wines")
