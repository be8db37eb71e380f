package com.shop

import java.math.BigDecimal

@JvmInline value class Coupon(val code: String)

data class Item(val sku: String, val count: Int = 1, val price: BigDecimal? = null)

data class Basket(val items: List<Item>, val notes: Map<String, String>, val coupon: Coupon?)

/** A property in the body is no part of a data class's equality. */
data class Visitor(val id: Long) {
  var visits = 0
}

data class Receipt(val items: List<Item>) {
  val count: Int by lazy { items.sumOf { it.count } }
}

sealed interface Delivery {
  /** A singleton that is compared by identity. */
  object Pickup : Delivery

  data object Unknown : Delivery

  data class Courier(val address: Pair<String, Int>) : Delivery
}

/** Makes what only Kotlin code makes. */
object Baskets {
  @JvmStatic fun empty() = Basket(emptyList(), emptyMap(), null)

  @JvmStatic
  fun full() =
    Basket(
      buildList { add(Item("tea", 2, BigDecimal("3.50"))) },
      mapOf("door" to "back"),
      Coupon("SPRING"),
    )

  @JvmStatic fun range(last: Int) = 1..last
}
