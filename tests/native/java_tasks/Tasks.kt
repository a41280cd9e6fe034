import java.io.File
import sdkgen.verified.*

fun main() {
    Embedder.load(ModelSource.path("embedder.onnx")).use { model ->
        val vector: FloatArray = model.embed("a sentence")
        val tokens = model.tokenizer().encode(listOf("hello"), TokenOptions().padTo(4))
        println("${vector.size} ${model.embed(listOf("a", "b")).size} ${tokens.ids.toList()}")
        println(Int64Tensor.of(tokens.ids, *tokens.shape))
        println(model.tokenizer().idOf("absent") ?: "none")
    }
    Sentiment.load(ModelSource.path("sentiment.onnx")).use { println(it.classify("good", "bad bad").first().name) }
    val picture = Picture.decode(File("red.png")).rotated(90)
    Colours.load(ModelSource.path("colours.onnx")).use { println(it.classifyAsync(picture, 1).get().single().name) }
    Detector.load(ModelSource.path("detector.onnx")).use { model ->
        model.prepareImage(picture).use { input ->
            val x: Float = input.toPictureX(4f)
            model.run(input.tensor).use { println("${it.seen()} $x ${input.pictureWidth} ${model.metadata()["stride"]}") }
        }
    }
    val chat = Chat.load(ModelSource.path("chat.onnx"))
    chat.conversation().use { talk -> talk.send("Hello").collect(::print) }
}
