/**
 * The server speaks the library's English. Each row here names a kind of trouble by a key word or two, so that a
 * reworded sentence still finds its row, and gives the cause and the remedy in Chinese. The first match counts.
 *
 * $0 is the English sentence. It follows wherever it holds particulars such as the file and the line, so that none
 * is lost. $1 and so on are the pattern's groups.
 * @type {[words: RegExp, chinese: string][]}
 */
export default [
  // The studio's own
  [/no drawings yet/, "还没有样本。请先到“手写”页面写几个并保存。"],
  [/(drawing|picture) is blank/, "手写板是空白的，请先写一个数字。"],
  [/already in progress/, "已有一次训练在进行，请先停止它。"],
  [/path of your data/, "请输入数据的路径，或把文件拖到页面上。"],
  [/one picture at a time/, "一次只能读一张图片；要读多张，请用 melonink read。"],
  [/named .* already/, "已有同名的模型，请换一个名称。"],
  [/cannot (name a file|be a label)/, "这个名称不能使用；请用简短的文字或数字。（$0）"],
  [/not in the (workspace|trash)/, "找不到它了，可能已在别处被改名、删除或恢复。（$0）"],

  // Training
  [/diverged/, "训练发散了：请降低学习率。"],
  [/guessing/, "模型比乱猜好不了多少；请增加轮数，或换一个学习率或网络。"],
  [/at least two classes/, "训练至少需要两个类别，请再添加其他标记的样本。"],
  [/no example of ([^;.]+)/, "数据中没有 $1 的样本；请补上，否则模型学不会它们。"],
  [/every class is too small/i, "每个类别的样本都太少，因此全部用于训练，不留验证集。"],
  [/too small to validate/i, "有些类别的样本太少，不计入验证。（$0）"],
  [/^Layer (\d+).*needs a picture/, "第 $1 层需要图像作为输入；请把它放在全连接层之前。"],
  [/^Layer (\d+).*needs at least/, "第 $1 层得到的图像太小；请缩小窗口或减少池化。（$0）"],
  [/^Layer (\d+)/, "第 $1 层的写法有误。（$0）"],
  [/^(\w+) must be a whole number from (\S+) to (\S+),/, "$1 必须是 $2 到 $3 之间的整数。"],
  [/^\w+ must be/, "有一项设置不在允许的范围内。（$0）"],
  [/^Batch norm/, "全连接层之后的批归一化要比较多个样例；请把批大小设为 2 或更大。"],
  [/layer rates/, "“各层学习率倍数”的个数必须等于有连接权的层数，或者留空。（$0）"],
  [/not trained on handwriting/, "这个模型不是用手写数据训练的；请换一个模型。"],
  [/(none of the|has no) class|model knows/, "模型不认识这些标记；请换一个模型，或用这些数据新训练一个。（$0）"],

  // Files
  [/^Left out/, "有文件无法使用，已跳过。（$0）"],
  [/does not exist/, "找不到这个文件或文件夹，请检查路径。（$0）"],
  [/^Cannot write/, "无法保存；请确认文件夹可写、磁盘还有空间。（$0）"],
  [/as UTF-8/, "文件的格式或编码无法确定；请另存为 UTF-8 编码的 CSV。（$0）"],
  [/\bline (\d+)/, "文件第 $1 行有误；请改正或删去这一行。（$0）"],
  [/\blimit\b|more than|too (many|large)|free memory/, "超出了 melonink 的上限；请缩小或分成几份。（$0）"],
  [/\bmodel\b.*(damaged|tables)|(not a melonink|as a) model/, "这个文件不能用作模型；请重新复制或重新训练。（$0）"],
  [/labels? (is|are) missing|no label/i, "缺少标记。请使用标记列、每类一个文件夹，或 3_04 这样的文件名。（$0）"],
  [/\blabels?\b.*(could be|column)/, "无法确定哪一列是标记；请把那一列的表头写成 label。（$0）"],
  [/HEIC/, "这是 HEIC 照片；请另存为 JPEG，或安装 pillow-heif。（$0）"],
  [/password/, "压缩包有密码，请先解压。（$0）"],
  [/is empty|no pictures|only blank/, "没有读到内容：文件或其中一部分是空的，或里面没有图片。（$0）"],
  [/web page|HTML/, "这是一个网页，不是数据；请重新下载。（$0）"],
  [/damaged|cut short/, "文件已损坏或不完整；请重新下载或复制。（$0）"],
  [/not a picture/, "这不是能读取的图片；请另存为 PNG 或 JPEG。（$0）"],
  [/\bpixels?\b|square picture/, "无法把这份数据读成图片；每行应是一张正方形图片的像素值。（$0）"],
];
