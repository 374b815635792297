"""What can be wrong with a formula, a fit or a graph."""

from pendweb.words.language import phrase

WORDS = {
    "formula-too-long": phrase("A formula may have up to {most} characters."),
    "formula-too-deep": phrase("A formula may nest brackets and powers up to {most} deep."),
    "formula-unfinished": phrase("The formula ends too soon. Is a bracket or a term missing?"),
    "formula-unexpected": phrase("“{token}” cannot stand there in a formula. Write it like a*x^2 + b."),
    "formula-needs-brackets": phrase("Put brackets after {function}, as in {function}(x)."),
    "formula-unknown-function": phrase(
        "There is no function {function}. To multiply, write *. The functions are: {known}."
    ),
    "formula-unknown-column": phrase("There is no column {wanted}. A formula can use: {known}."),
    "fit-without-x": phrase("The formula has no x. Write it like a*x + b, or name a model: {known}."),
    "fit-parameter-count": phrase("Beside x, a formula needs from 1 to {most} names whose values are to be found."),
    "fit-no-such-parameter": phrase("There is a starting value for {wanted}, but the parameters are: {known}."),
    "fit-guesses": phrase("Write starting values like a = 2; n = 0.5"),
    "fit-no-rows": phrase("No row of {name} has a number in both columns."),
    "fit-negative-uncertainty": phrase("“{column}” holds negative numbers, so it cannot be an uncertainty."),
    "fit-too-few-rows": phrase("This fit needs at least {least} rows, and has {count}."),
    "fit-no-value": phrase("The formula has no value at x = {x:.4g}. Leave that row out, or change the formula."),
    "fit-not-converged": phrase("The fit did not converge. Give starting values (--guess), or try another model."),
    "fit-undetermined": phrase(
        "The fit did not converge on one answer: these rows cannot tell its parameters apart. "
        "Add rows at other values of x, or use fewer parameters."
    ),
    "fit-rows-skipped": phrase("Rows that lack x or y were left out: {count}."),
    "fit-assumed-uncertainty": phrase("Rows with no uncertainty were given the typical one of the others: {count}."),
    "fit-scatter": phrase(
        "The points scatter {times:.1f} times more than their error bars allow. Either the model does not suit them, "
        "or the bars and the parameters' uncertainties are too small by that factor."
    ),
    "graph-too-many-curves": phrase(
        "That column has more than {most} different values, so there is one curve for all."
    ),
    "graph-not-on-log-axes": phrase(
        "Points at or below zero are fitted, but a logarithmic axis cannot show them: {count}."
    ),
}
