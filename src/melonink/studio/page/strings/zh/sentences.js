/** The server speaks the library's English. These are the sentences that ordinary use meets, in Chinese. */

/** @type {[english: RegExp, chinese: string][]} */
export default [
  [/^There are no drawings yet.*/, "还没有样本。请先到“手写”页面写几个并保存。"],
  [/^The drawing is blank.*/, "手写板是空白的，请先写一个数字。"],
  [/^A run is already in progress.*/, "已有一次训练在进行，请先停止它。"],
  [/^Type the path of your data.*/, "请输入数据的路径，或把文件拖到页面上。"],
  [/^(.+) does not exist; check the path\./, "$1 不存在，请检查路径。"],
  [/^Labels are missing from (.+?); .*/, "$1 缺少标记。请使用标记列、每类一个文件夹，或 3_04 这样的文件名。"],
  [/^Training diverged.*/, "训练发散了：请降低学习率。"],
  [/^Training needs examples of at least two classes.*/, "训练至少需要两个类别，请再添加其他标记的样本。"],
  [/^The data has no example of (.+); add some.*/, "数据中没有 $1 的样例；请补上，否则模型学不会它们。"],
  [/^Every class is too small to validate on.*/, "每个类别的样例都太少，因此全部用于训练，不留验证集。"],
  [/^Too small to validate on, .*?: (.+)\./, "这些类别样例太少，不计入验证：$1。"],
  [/^(\w+) must be a whole number from (\S+) to (\S+), not (.*)\./, "$1 必须是 $2 到 $3 之间的整数，而不是 $4。"],
  [/^(\w+) must be a number from (\S+) to (\S+), not (.*)\./, "$1 必须是 $2 到 $3 之间的数，而不是 $4。"],
  [/^learning_rate must be above 0.*/, "学习率必须大于 0，否则什么也学不到。"],
  [/^Layer (\d+), (\S+), is given (\S+) values, but it needs a picture.*/, "第 $1 层 $2 需要图像，得到的却是 $3 个数；请把它放在全连接层之前。"],
  [/^Layer (\d+), (\S+), is given (\S+) values, but it needs at least (\S+), .*/, "第 $1 层 $2 至少需要 $4 的输入，得到的却是 $3；请缩小窗口或减少池化。"],
  [/^Layer (\d+), (\S+), is unknown: use (.+)\./, "第 $1 层 $2 无法识别。可用的有：$3。"],
  [/^Layer (\d+), (\S+), cannot be read: write .*such as (.+)\./, "第 $1 层 $2 写法有误，应当形如 $3。"],
  [/^The network has (\S+) parameters and the limit is (\S+): .*/, "网络有 $1 个参数，上限是 $2；请把它改小。"],
  [/^A model is named (.+) already.*/, "已有名为 $1 的模型，请换一个名称。"],
  [/^(.+) cannot name a file on every system.*/, "$1 不能在所有系统上用作文件名；请使用文字、数字和空格。"],
  [/^(.+) is damaged or is not a melonink model.*/, "$1 已损坏，或不是 melonink 的模型；请重新复制或重新训练。"],
];
