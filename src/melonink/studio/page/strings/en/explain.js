/** Formulas stand between dollar signs, in the notation of explain/notation.py. */
export default {
  title: "Backpropagation, number by number",
  lead: "One pass through the loop of the book’s Fig. 5.8, on a digit of your choice.",
  example: "The example",
  orPick: "Or pick one from MNIST",
  ownDigits: "Your latest drawings",
  mnistDigit: (/** @type {string} */ label) => `A ${label} from MNIST`,
  ownDigit: (/** @type {string} */ label) => `Your drawing of ${label}`,
  target: "The right answer",
  weights: "Starting weights",
  trained: "Trained",
  random: "Random",
  otherRandom: "Other weights",
  alreadySure: "The network is sure of this digit, so it has next to nothing to learn. ",
  useRandom: "Start from random weights",
  softmaxModel: "This model was trained with softmax outputs. Here its outputs are the book’s sigmoids.",

  theStep: "The step",
  phases: { forward: "Forward", backward: "Backward", update: "Update" },
  back: "Back",
  next: "Next",
  reference: (/** @type {string} */ number) => (number.startsWith("Fig") ? number : `(${number})`),
  stages: {
    x: {
      title: "The input",
      meaning: "The picture is read row by row into 784 numbers, 0 for paper and 1 for ink. Indices count from 0 here, as in the code, and from 1 in the book.",
    },
    alpha: {
      title: "What a hidden unit receives",
      meaning: "The unit has a weight for every pixel: the picture on the left. It multiplies each by the ink there, which gives the picture on the right, and adds them all up. Ink on red raises $α_h$, and ink on blue lowers it.",
    },
    b: {
      title: "What a hidden unit puts out",
      meaning: "The threshold $γ_h$ is taken off, and the sigmoid $f$ squeezes the rest into the range from 0 to 1. A unit on the steep part learns quickly, and one on a flat part hardly at all.",
    },
    beta: {
      title: "What an output receives",
      meaning: "The same again, one layer up. Each hidden unit votes with the strength $b_h$, for the class if its weight $w_hj$ is positive and against it if it is negative. Each line is one of those weights.",
    },
    y_hat: {
      title: "The network’s answer",
      meaning: "Take off the threshold $θ_j$ and apply the sigmoid. Every class has an output of its own, and the largest is the answer. They need not add up to 1.",
    },
    E_k: {
      title: "The error",
      meaning: "The target $y_j$ is 1 for the right class and 0 for the others. Every miss is squared, and they add up to one number that says how wrong the network is on this example, the $k$th. All that follows serves to make it smaller. The half is there to cancel the 2 of the derivative.",
    },
    g: {
      title: "An output’s share of the error",
      meaning: "$g_j$ says how fast the error falls as $β_j$ rises. It is the miss $y_j − ŷ_j$ times the sigmoid’s slope, which by 5.9 is $ŷ_j (1 − ŷ_j)$.",
    },
    e: {
      title: "A hidden unit’s share of the error",
      meaning: "A hidden unit has no target of its own. Instead each output sends its $g_j$ back down the weight that joins them, and the unit multiplies the total by its own slope. This is the step that gives backpropagation its name.",
    },
    delta_theta: {
      title: "An output’s threshold moves",
      meaning: "An output that should be higher has a positive $g_j$. Its threshold is subtracted, so the threshold must go down: hence the minus sign. The learning rate $η$ sets how far.",
    },
    delta_w: {
      title: "A weight into an output moves",
      meaning: "It moves against its gradient, by 5.6. The more its output missed and the louder its hidden unit spoke, the further it goes.",
    },
    delta_gamma: {
      title: "A hidden unit’s threshold moves",
      meaning: "The same rule as for $θ_j$, one layer down, with $e_h$ in the place of $g_j$. Note that $e_h$ was worked out from the old $w_hj$: nothing is changed until every change is known.",
    },
    delta_v: {
      title: "A weight into a hidden unit moves",
      meaning: "Only weights under ink move, so the change is a copy of the digit, scaled by $η e_h$.",
    },
    y_hat_after: {
      title: "The new answer",
      meaning: "Every weight and threshold has taken its change, by 5.5, and the same picture goes forward again. Training is this step and nothing else, over and over. Apply it to see the next one.",
    },
  },

  howTitle: "How to read this page",
  how: [
    "Walk through the stages with Next, or with the ← and → keys.",
    "The numbers follow one path: a pixel $i$, a hidden unit $h$ and an output $j$. Click any of them to follow another.",
    "Click a weight, $w$ or $v$, for its chain rule.",
  ],
  curve: "The sigmoid, with this unit’s place on it",
  missTitle: "Where the miss comes from",
  miss: "It is the derivative of 5.4, with its sign turned. Another loss replaces that factor and nothing else. Cross-entropy’s cancels the slope, so an output that is sure and wrong still learns.",
  losses: { squared: "Squared error (5.4)", cross_entropy: "Cross-entropy" },
  routesTitle: "Why there is a sum",
  routes: "$w_hj$ reaches the error through one output. But $b_h$ feeds all of them, so it reaches the error along every line that is lit, and the chain rule adds up a term $w_hj g_j$ for each:",
  chainOfW: "The chain rule (5.7)",
  chainOfV: "The chain rule, through every output",
  everyOutput: "The first factor has a term $−g_j w_hj$ for each output:",
  product: (/** @type {string} */ weight) => `Their product, $∂E_k/∂${weight}$`,
  measured: (/** @type {string} */ weight, /** @type {string} */ nudge) => `Measured, moving $${weight}$ by $±${nudge}$`,
  gap: "Their gap, a numerical error",
  fell: "What the step did",
  rose: "The step overshot: try a smaller learning rate",
  quantity: "Value",
  before: "Before",
  after: "After",
  source: "The code that computed it:",
  everyNumber: "Every unit’s numbers, to check by hand",
  class: "Class",

  diagram: (/** @type {number} */ i, /** @type {number} */ h, /** @type {number} */ j) =>
    `The network, with the path from input ${i} through hidden unit ${h} to output ${j}`,
  outputLayer: "Output layer",
  hiddenLayer: "Hidden layer",
  hiddenUnits: (/** @type {number} */ count) => `Hidden layer (q = ${count})`,
  incoming: (/** @type {number} */ h) => `Weights into unit ${h}`,
  someOf: (/** @type {string} */ layer, /** @type {number} */ first, /** @type {number} */ last, /** @type {number} */ total) =>
    `${layer}, ${first} to ${last} of ${total}`,
  legend: ["positive", "negative", "the right answer"],
  following: "Following",
  indices: { i: "Input i", h: "Hidden unit h", j: "Output j" },

  learning: "Learning",
  eta: "Learning rate",
  apply: "Apply step",
  applyTen: "Apply the step ×10",
  reset: "Reset",
  notApplied: (/** @type {string} */ now, /** @type {string} */ next) =>
    `It would take $E_k$ from $${now}$ to $${next}$, on a copy of the weights.`,
  applied: (/** @type {number} */ steps, /** @type {string} */ first, /** @type {string} */ now) =>
    `${steps} ${steps === 1 ? "step has" : "steps have"} taken $E_k$ from $${first}$ to $${now}$.`,
  enough: " That is as many as this page takes; reset to start again.",
  lossCurve: "The error after each step",
  steps: "steps",
};
